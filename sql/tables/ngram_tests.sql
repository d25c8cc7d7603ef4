-- One row per label and distinct pair of counts.
CREATE TABLE blank.ngram_tests (
    label VARCHAR, n_cue BIGINT, n_both BIGINT, z DOUBLE, p_value DOUBLE, p_adjusted DOUBLE
);
