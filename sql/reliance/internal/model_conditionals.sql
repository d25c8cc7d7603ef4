-- One row per model, subset, cue and predicted label, with both conditionals.
WITH counted AS (SELECT *, predicted AS label FROM stored.model_counts WHERE predicted <> unparsed()),
label_sets AS (FROM internal.model_labels WHERE label <> unparsed()),
own_subsets AS (FROM stored.subsets),
own_cues AS (FROM stored.cues)

FROM conditionals_of(counted, label_sets, own_subsets, own_cues)
