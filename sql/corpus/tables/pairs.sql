-- One row per record.
CREATE TABLE blank.pairs (
    pair BIGINT, pair_id VARCHAR, premise VARCHAR, hypothesis VARCHAR, raw_label VARCHAR,
    score DOUBLE, metadata VARCHAR
);
