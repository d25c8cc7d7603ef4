-- One row per model and cue, over the cue's counterexamples. The model erred in the cue's own
-- direction on k of those n, where its rates without the cue, gold label by gold label, predict
-- `expected`. It `follows` the cue if one of its model_cue_errors is significant and the other
-- cues do not explain that away, apart from `twins`, which the data cannot tell from this one.
-- `follows` is NULL where too few such pairs have the cue, or too few lack it, and for the control,
-- which is our only baseline here. `detectable` is the
-- least reliance that the test would have found four times in five.
WITH made AS (
    SELECT
        corpus, split, model, cue, gold, sum(k_with) AS k_with, sum(k_without) AS k_without,
        bool_or(significant) AS significant
    FROM model_cue_errors
    GROUP BY corpus, split, model, cue, gold
),

-- With many labels, an error that was never made has no row, but each right answer has one.
errors AS (
    SELECT
        corpus, split, model, cue, gold, r.n_with, r.n_without,
        coalesce(e.k_with, 0) AS k_with,
        ratio(coalesce(e.k_without, 0), r.n_without) AS rate_without,
        coalesce(e.significant, false) AS significant
    FROM stored.reliance_tests AS r
    JOIN cues AS c USING (corpus, split, cue)
    LEFT JOIN made AS e USING (corpus, split, model, cue, gold)
    WHERE r.gold = r.predicted AND NOT claim_holds(r.gold, c.target_label, c.direction)
),

totals AS (
    SELECT
        corpus, split, model, cue,
        sum(n_with)::BIGINT AS n,
        sum(k_with)::BIGINT AS k,
        CASE
            WHEN bool_and(n_with = 0 OR rate_without IS NOT NULL)
                THEN sum(n_with * rate_without ORDER BY gold)
        END AS expected,
        bool_or(significant) AS significant,
        bool_or(least(n_with, n_without) >= few_pairs()) AS testable
    FROM errors
    GROUP BY corpus, split, model, cue
)

SELECT
    corpus, split, model, cue, n, k, expected,
    ratio(k - expected, n) AS reliance,
    CASE WHEN testable AND t.stands IS NOT NULL THEN significant AND t.stands END AS follows,
    CASE WHEN follows THEN t.twins WHEN NOT follows THEN [] END AS twins,
    CASE WHEN testable THEN t.detectable END AS detectable
FROM totals
LEFT JOIN stored.shortcut_tests AS t USING (corpus, split, model, cue)
ORDER BY corpus, split, model, cue
