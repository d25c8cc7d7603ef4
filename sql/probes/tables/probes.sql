-- One row per probed model and edit, and one for each cue that has no edit. A check has no cue.
CREATE TABLE blank.probes (
    edit VARCHAR, cue VARCHAR, definition VARCHAR, target_label VARCHAR, direction VARCHAR,
    description VARCHAR, no_edit_because VARCHAR, twins VARCHAR[],
    n BIGINT, n_with_cue BIGINT, n_with_placebo BIGINT, n_changed BIGINT,
    effect DOUBLE, low DOUBLE, high DOUBLE, p_value DOUBLE, detectable DOUBLE, p_adjusted DOUBLE,
    origin VARCHAR, fingerprint VARCHAR
);
