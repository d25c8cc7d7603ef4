-- One row: the split's settings.
CREATE TABLE blank.splits (is_training BOOLEAN, language VARCHAR, smoothing DOUBLE);
