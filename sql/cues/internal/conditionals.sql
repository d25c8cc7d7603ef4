-- One row per subset, cue and gold label, with both conditionals. `model` is NULL.
WITH counted AS (SELECT *, gold AS label FROM stored.counts),
label_sets AS (FROM stored.labels),
own_subsets AS (FROM stored.subsets),
own_cues AS (FROM stored.cues)

FROM conditionals_of(counted, label_sets, own_subsets, own_cues)
