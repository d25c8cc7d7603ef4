-- One row per record.
CREATE TABLE blank.features (
    pair BIGINT, overlap DOUBLE, premise_length BIGINT, hypothesis_length BIGINT
);
