-- One row per example: the n_pairs rows of `pairs` from `pair` on. The last four columns are an
-- item's. `keys` are the positions of its right options, and `chance` is a random guess's accuracy.
CREATE TABLE blank.examples (
    example BIGINT, pair BIGINT, n_pairs BIGINT, gold VARCHAR, group_id BIGINT, fold BIGINT,
    keys BIGINT[], n_right BIGINT, repeats BOOLEAN, chance DOUBLE
);
