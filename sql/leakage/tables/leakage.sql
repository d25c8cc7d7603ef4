-- One row per example, kind and other split. Each `pair` is an example's first.
CREATE TABLE blank.leakage (
    pair BIGINT, kind VARCHAR, other_split VARCHAR, other_pair BIGINT, example BIGINT,
    other_example BIGINT
);
