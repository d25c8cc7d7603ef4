-- One row per subset, cue and label: both conditionals, with Wilson 95% intervals.
SELECT * EXCLUDE (model)
FROM internal.conditionals
WHERE model IS NULL
ORDER BY corpus, split, n DESC, subset, cue, label
