-- One row per model: the test of its accuracy against chance.
CREATE TABLE blank.item_scores (p_value DOUBLE);
