-- One row per field, value and label.
CREATE TABLE blank.metadata (
    field VARCHAR, value VARCHAR, label VARCHAR, n_cue BIGINT, n_both BIGINT, base_rate DOUBLE,
    z DOUBLE, p_value DOUBLE, p_adjusted DOUBLE
);
