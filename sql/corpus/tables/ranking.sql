-- One row per labelled pair.
CREATE TABLE blank.ranking (pair BIGINT, label VARCHAR, overlap DOUBLE, rank BIGINT);
