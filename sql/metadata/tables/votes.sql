-- One row per pair that has votes. `n_agreeing` of them are for its gold label.
CREATE TABLE blank.votes (
    pair BIGINT, votes VARCHAR[], n_agreeing BIGINT, agreement DOUBLE, unanimous BOOLEAN
);
