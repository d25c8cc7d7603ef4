-- One row per model and tenth of the overlap ranking, from 1 for the highest overlap.
WITH ranked AS (SELECT corpus, split, max(rank) AS n FROM stored.ranking GROUP BY ALL)

SELECT
    corpus, split, m.model,
    (m.rank - 1) * 10 // r.n + 1 AS decile,
    count(*) AS n,
    count(*) FILTER (m.correct) AS n_correct,
    n_correct / count(*) AS accuracy
FROM internal.marked AS m
JOIN ranked AS r USING (corpus, split)
WHERE m.rank IS NOT NULL
GROUP BY corpus, split, m.model, decile
ORDER BY corpus, split, model, decile
