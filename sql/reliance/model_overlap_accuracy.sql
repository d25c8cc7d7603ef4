-- One row per model and tenth of the overlap ranking, from 1 for the highest overlap.
WITH ranked AS (SELECT corpus, split, max(rank) AS n FROM stored.ranking GROUP BY ALL)

SELECT
    corpus, split, m.model,
    (o.rank - 1) * 10 // r.n + 1 AS decile,
    count(*) AS n,
    total(m.credit) AS n_correct,
    n_correct / count(*) AS accuracy
FROM internal.marked AS m
JOIN ranked AS r USING (corpus, split)
JOIN stored.ranking AS o USING (corpus, split, pair)
WHERE o.rank IS NOT NULL AND m.n_pairs = 1
GROUP BY corpus, split, m.model, decile
ORDER BY corpus, split, model, decile
