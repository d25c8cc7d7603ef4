-- One row per record.
CREATE TABLE blank.groups (pair BIGINT, group_id BIGINT, fold BIGINT);
