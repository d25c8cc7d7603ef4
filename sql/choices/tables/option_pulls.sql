-- One row per model and cue. It gets k of the n items in which the cue's option is right, or wrong.
CREATE TABLE blank.option_pulls (
    cue VARCHAR, n_right BIGINT, n_wrong BIGINT, k_right DOUBLE, k_wrong DOUBLE, n_picked DOUBLE,
    pull DOUBLE, p_value DOUBLE, p_adjusted DOUBLE
);
