-- One row per model and edit. `effect` is how much more often the model answers as the cue claims
-- with the cue than with the placebo, and `probability_effect` is the same for the probability that
-- it gives that answer. For a check, which has no cue, `effect` is the share of answers that change.
-- An edit is left out once its cue is defined otherwise, or claims something else.
WITH judged AS (
    SELECT
        p.*,
        -- Whether each test finds a move, and which way. Under a point of probability is negligible.
        (p.p_adjusted <= alpha())::INTEGER * sign(p.effect) AS by_answers,
        coalesce((p.probability_p_adjusted <= alpha() AND abs(p.probability_effect) >= 0.01)::INTEGER
            * sign(p.probability_effect), 0) AS by_probability,
        -- How far the answers were free to move the cue's way.
        CASE p.direction WHEN 'against' THEN p.n_with_placebo ELSE p.n - p.n_with_placebo END
            / nullif(p.n, 0) AS room
    FROM stored.probes AS p
    LEFT JOIN cues AS c USING (corpus, split, cue)
    WHERE p.edit IS NOT NULL AND (
        cue IS NULL
        OR (c.definition = p.definition AND c.target_label = p.target_label AND c.direction = p.direction)
    )
)

SELECT
    corpus, split, model, edit, target_label, n, effect, low AS effect_low, high AS effect_high,
    p_adjusted, by_answers > 0 OR by_probability > 0 AS uses,
    coalesce(tests, cue) AS cue, direction, n_with_cue, n_with_placebo, n_changed,
    CASE WHEN room IS NULL OR room >= detectable THEN detectable END AS detectable, twins,
    probability_effect, probability_low, probability_high, probability_p_adjusted,
    by_answers <= 0 AND by_probability <= 0 AND (by_answers < 0 OR by_probability < 0) AS reverses,
    n_unanswered, coalesce(in_words, edit) AS in_words
FROM judged
ORDER BY corpus, split, model, edit
