-- One row per model and cue, over the cue's counterexamples. The model erred in the cue's own
-- direction on k of those n, where its rates without the cue, gold label by gold label, predict
-- `expected`. It `follows` the cue if any of its model_cue_errors is significant.
WITH errors AS (
    SELECT
        corpus, split, model, cue, gold,
        any_value(n_with) AS n_with,
        sum(k_with) AS k_with,
        ratio(sum(k_without), any_value(n_without)) AS rate_without,
        bool_or(significant) AS follows
    FROM model_cue_errors
    GROUP BY ALL
)

SELECT
    corpus, split, model, cue,
    sum(n_with)::BIGINT AS n,
    sum(k_with)::BIGINT AS k,
    CASE
        WHEN bool_and(n_with = 0 OR rate_without IS NOT NULL)
            THEN sum(n_with * rate_without ORDER BY gold)
    END AS expected,
    ratio(k - expected, n) AS reliance,
    bool_or(follows) AS follows
FROM errors
GROUP BY corpus, split, model, cue
ORDER BY corpus, split, model, cue
