-- One row per item that a model answered, and order in which it saw the options.
CREATE TABLE blank.item_choices (item BIGINT, swapped BOOLEAN, choice BIGINT, credit DOUBLE);
