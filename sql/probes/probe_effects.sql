-- One row per model and edit. `effect` is how much more often the model answers as the cue claims
-- with the cue than with the placebo. For a check, which has no cue, it is the share of answers
-- that change. An edit is left out once its cue is defined otherwise, or claims something else.
SELECT
    corpus, split, p.model, p.edit, p.target_label, p.n, p.effect,
    p.low AS effect_low, p.high AS effect_high, p.p_adjusted,
    p.p_adjusted <= alpha() AND p.effect > 0 AS uses,
    cue, p.direction, p.n_with_cue, p.n_with_placebo, p.n_changed, p.detectable, p.twins
FROM stored.probes AS p
LEFT JOIN cues AS c USING (corpus, split, cue)
WHERE p.edit IS NOT NULL AND (
    cue IS NULL
    OR (c.definition = p.definition AND c.target_label = p.target_label AND c.direction = p.direction)
)
ORDER BY corpus, split, p.model, p.edit
