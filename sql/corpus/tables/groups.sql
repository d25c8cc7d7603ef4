-- One row per pair: its example, and that example's group.
CREATE TABLE blank.groups (pair BIGINT, example BIGINT, group_id BIGINT, fold BIGINT);
