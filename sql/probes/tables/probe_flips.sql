-- A few rows per probed model and edit: pairs whose answer moved as the cue claims.
CREATE TABLE blank.probe_flips (
    edit VARCHAR, source_pair BIGINT, label VARCHAR, premise VARCHAR, hypothesis VARCHAR,
    premise_kept BIGINT, hypothesis_kept BIGINT, answer VARCHAR,
    placebo_premise VARCHAR, placebo_hypothesis VARCHAR, placebo_answer VARCHAR
);
