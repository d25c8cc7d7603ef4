-- One row per model. `chance` is a random guess's accuracy on the items that it answered.
CREATE TABLE blank.models (origin VARCHAR, matched VARCHAR, family VARCHAR, chance DOUBLE);
