-- One row per antonym pair, premise word first: how often it fires, and on a contradiction.
WITH found AS (
    SELECT DISTINCT corpus, split, pair, label, lower(unnest(string_split(evidence, ', '))) AS words
    FROM cue_hits
    JOIN overlap_ranking USING (corpus, split, pair)
    WHERE cue = 'antonym'
)

SELECT corpus, split, words, count(*) AS n, avg((label = 'contradiction')::INT) AS contradiction
FROM found
GROUP BY ALL
ORDER BY n DESC, corpus, split, words
LIMIT 30
