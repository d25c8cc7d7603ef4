-- One row per example of a split that has parts.
CREATE TABLE blank.parts (example BIGINT, part VARCHAR);
