-- One row per pair and cue that fires on it.
CREATE TABLE blank.cue_hits (pair BIGINT, cue VARCHAR, evidence VARCHAR);
