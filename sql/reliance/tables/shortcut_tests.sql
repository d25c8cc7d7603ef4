-- One row per cue of a model. `stands` says whether its errors go with the cue once the other cues
-- are accounted for. The last three columns are of the counterexamples on which all votes agree.
CREATE TABLE blank.shortcut_tests (
    cue VARCHAR, stands BOOLEAN, twins VARCHAR[], detectable DOUBLE, n_unanimous BIGINT,
    k_unanimous BIGINT, stands_unanimous BOOLEAN
);
