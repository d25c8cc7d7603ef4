-- One row per label of the corpus.
CREATE TABLE blank.labels (label VARCHAR, position BIGINT);
