-- One row per subset, cue and label: both conditionals, with 95% intervals that respect groups.
-- The pairs with the cue hold the evidence of n_effective independent ones.
SELECT * EXCLUDE (model, design_effect, label_bits, z, n_labels)
FROM internal.cue_rates
ORDER BY corpus, split, n DESC, subset, cue, label
