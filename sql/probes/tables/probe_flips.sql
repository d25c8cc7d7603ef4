-- A few rows per probed model and edit: examples whose answer, or else its probability, moved.
-- `way` is 1 where that is as the cue claims, and -1 where it is the opposite.
CREATE TABLE blank.probe_flips (
    edit VARCHAR, way BIGINT, source_pair BIGINT, label VARCHAR,
    premise VARCHAR, hypothesis VARCHAR, answer VARCHAR, probability DOUBLE,
    placebo_premise VARCHAR, placebo_hypothesis VARCHAR, placebo_answer VARCHAR,
    placebo_probability DOUBLE
);
