-- One row per example and kind of defect.
CREATE TABLE blank.defects (example BIGINT, kind VARCHAR, other_example BIGINT);
