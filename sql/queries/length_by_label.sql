-- One row per label: its hypotheses' length, and its pairs' overlap.
SELECT
    corpus, split, label, count(*) AS n,
    median(hypothesis_length) AS median_length,
    avg(overlap) AS mean_overlap
FROM pairs
JOIN pair_features USING (corpus, split, pair)
GROUP BY ALL
ORDER BY ALL
