-- The rows of cue_stats, with the design effect of each one's test.
WITH rates AS (FROM internal.conditionals WHERE model IS NULL),

cells AS (FROM stored.group_cells)

FROM with_intervals(rates, cells)
