-- One row per model. `n` counts the pairs judged by label, or by score if there are none of those.
WITH by_label AS (
    SELECT
        corpus, split, model, label,
        sum(n) FILTER (gold = label) AS n_gold,
        sum(n) FILTER (predicted = label) AS n_predicted,
        sum(n) FILTER (gold = label AND predicted = label) AS n_correct
    FROM model_confusion
    JOIN internal.model_labels USING (corpus, split, model)
    GROUP BY ALL
),

classified AS (
    SELECT
        corpus, split, model,
        sum(n_gold)::BIGINT AS n,
        sum(n_correct)::BIGINT AS n_correct,
        -- Over the labels that are gold or predicted at least once, as in scikit-learn.
        avg(ratio(2 * coalesce(n_correct, 0), coalesce(n_gold, 0) + n_predicted) ORDER BY label)
            AS macro_f1
    FROM by_label
    GROUP BY ALL
),

scored AS (SELECT corpus, split, count(score) AS n FROM stored.pairs GROUP BY ALL)

SELECT
    corpus, split, model,
    coalesce(c.n, r.n, 0) AS n,
    c.n_correct,
    ratio(c.n_correct, c.n) AS accuracy,
    r.pearson,
    wilson_low(c.n_correct, c.n) AS accuracy_low,
    wilson_high(c.n_correct, c.n) AS accuracy_high,
    c.macro_f1,
    r.spearman,
    r.undefined_because,
    coalesce(ratio(c.n, l.labelled), ratio(r.n, s.n)) AS coverage
FROM models
LEFT JOIN classified AS c USING (corpus, split, model)
LEFT JOIN internal.correlations AS r USING (corpus, split, model)
JOIN ledger AS l USING (corpus, split)
LEFT JOIN scored AS s USING (corpus, split)
ORDER BY corpus, split, model
