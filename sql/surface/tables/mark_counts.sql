-- One row per surface mark and label, whether or not the mark became a cue.
CREATE TABLE blank.mark_counts (cue VARCHAR, label VARCHAR, n BIGINT, k DOUBLE, chance DOUBLE);
