-- One row per part and cue that applies in it: `k` of its `n` examples have `label`.
CREATE TABLE blank.part_counts (
    part VARCHAR, cue VARCHAR, label VARCHAR, n BIGINT, k DOUBLE, chance DOUBLE, design_effect DOUBLE,
    p_adjusted DOUBLE
);
