-- One row per model.
CREATE TABLE blank.models (origin VARCHAR, matched VARCHAR, family VARCHAR);
