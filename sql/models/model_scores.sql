-- One row per model. `n` counts the examples on which it is judged, or those with scores if
-- there are none. `chance` is a random guess's accuracy, where examples have options.
WITH counts AS (FROM stored.model_counts WHERE subset = 'all' AND cue IS NULL),

by_label AS (
    SELECT corpus, split, model, label, sum(n_gold) AS n_gold, sum(n_said) AS n_predicted, sum(n_right) AS n_correct
    FROM (
        SELECT corpus, split, model, gold AS label, n AS n_gold, 0 AS n_said, n * (gold = predicted)::INT AS n_right
        FROM counts
        UNION ALL
        SELECT corpus, split, model, predicted, 0, n, 0 FROM counts
    )
    GROUP BY ALL
),

f1 AS (
    -- Over the labels that are gold or predicted at least once, as in scikit-learn.
    SELECT
        corpus, split, model,
        avg(ratio(2 * n_correct, n_gold + n_predicted) ORDER BY label) AS macro_f1
    FROM by_label
    WHERE label <> unparsed()
    GROUP BY ALL
),

judged AS (
    SELECT corpus, split, model, sum(groups * n)::BIGINT AS n, total(groups * n_correct) AS n_correct
    FROM stored.model_groups
    GROUP BY ALL
),

spreads AS (
    SELECT
        corpus, split, model, c.n, c.n_correct,
        c.n ^ 2 / sum(g.groups * g.n * g.n) AS kish,
        (1 - 1 / sum(g.groups)) * sum(
            g.groups * ratio(g.n_correct - c.n_correct / c.n * g.n, c.n - g.n) ^ 2
        ) AS spread
    FROM stored.model_groups AS g
    JOIN judged AS c USING (corpus, split, model)
    GROUP BY corpus, split, model, c.n, c.n_correct
),

grouped AS (
    SELECT *, effective_n(n_correct, n, spread, kish) AS n_effective, quantile_95(n, kish) AS quantile
    FROM spreads
),

scored AS (SELECT corpus, split, count(score) AS n FROM stored.pairs GROUP BY ALL)

SELECT
    corpus, split, model,
    coalesce(c.n, r.n, 0) AS n,
    c.n_correct,
    ratio(c.n_correct, c.n) AS accuracy,
    r.pearson,
    share_bound(c.n_correct, c.n, c.n_effective, -c.quantile) AS accuracy_low,
    share_bound(c.n_correct, c.n, c.n_effective, c.quantile) AS accuracy_high,
    f1.macro_f1,
    r.spearman,
    r.undefined_because,
    coalesce(ratio(c.n, l.labelled), ratio(r.n, s.n)) AS coverage,
    c.n_effective,
    m.chance
FROM stored.models AS m
LEFT JOIN grouped AS c USING (corpus, split, model)
LEFT JOIN f1 USING (corpus, split, model)
LEFT JOIN internal.correlations AS r USING (corpus, split, model)
JOIN ledger AS l USING (corpus, split)
LEFT JOIN scored AS s USING (corpus, split)
ORDER BY corpus, split, model
