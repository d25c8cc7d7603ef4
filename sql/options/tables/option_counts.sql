-- One row per cue or word that singles out an option: in n items, and in k of them a right one.
CREATE TABLE blank.option_counts (
    cue VARCHAR, n BIGINT, k DOUBLE, chance DOUBLE, design_effect DOUBLE, p_value DOUBLE,
    p_adjusted DOUBLE
);
