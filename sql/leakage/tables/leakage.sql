-- One row per pair, kind and other split.
CREATE TABLE blank.leakage (pair BIGINT, kind VARCHAR, other_split VARCHAR, other_pair BIGINT);
