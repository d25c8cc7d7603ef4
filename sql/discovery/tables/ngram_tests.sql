-- One row per label and distinct set of an n-gram's counts.
CREATE TABLE blank.ngram_tests (
    label VARCHAR, n_cue BIGINT, n_squared BIGINT, n_both BIGINT, design_effect DOUBLE, z DOUBLE,
    p_value DOUBLE, p_adjusted DOUBLE
);
