-- One row per subset, cue and label: both conditionals, with 95% intervals that respect groups.
-- The pairs with the cue hold the evidence of n_effective independent ones.
SELECT * EXCLUDE (model, design_effect)
FROM internal.cue_rates
ORDER BY corpus, split, n DESC, subset, cue, label
