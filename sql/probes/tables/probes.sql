-- One row per probed model and edit, and one for each cue that has no edit. `cue` ties an edit to a
-- cue of the corpus, and `tests` names what it tests where that is something else. A check has neither.
CREATE TABLE blank.probes (
    edit VARCHAR, in_words VARCHAR, cue VARCHAR, tests VARCHAR, definition VARCHAR,
    target_label VARCHAR, direction VARCHAR, description VARCHAR, no_edit_because VARCHAR,
    twins VARCHAR[],
    n BIGINT, n_with_cue BIGINT, n_with_placebo BIGINT, n_changed BIGINT, n_unanswered BIGINT,
    effect DOUBLE, low DOUBLE, high DOUBLE, p_value DOUBLE, detectable DOUBLE, p_adjusted DOUBLE,
    probability_effect DOUBLE, probability_low DOUBLE, probability_high DOUBLE,
    probability_p_value DOUBLE, probability_p_adjusted DOUBLE,
    origin VARCHAR, fingerprint VARCHAR
);
