-- One row per pair of texts that a corpus has more than once, conflicting labels first.
SELECT
    corpus, premise, hypothesis, count(*) AS n,
    list(DISTINCT split ORDER BY split) AS in_splits,
    list(DISTINCT label ORDER BY label) FILTER (label IS NOT NULL) AS labels
FROM pairs
GROUP BY ALL
HAVING count(*) > 1
ORDER BY len(labels) DESC, n DESC, corpus, premise, hypothesis
