-- One row per model, subset, cue and label: cue_stats, with the predicted label in place of the gold.
SELECT *
FROM internal.conditionals
WHERE model IS NOT NULL
ORDER BY corpus, split, model, n DESC, subset, cue, label
