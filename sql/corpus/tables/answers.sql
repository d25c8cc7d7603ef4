-- One row per example that a model answered. Credit is a whole number, unless options can share it.
CREATE TABLE blank.answers (
    example BIGINT, answer VARCHAR, credit BIGINT, status VARCHAR, reported_credit DOUBLE
);
