-- One row per model: k of n items are right.
CREATE TABLE blank.item_scores (
    n BIGINT, k DOUBLE, chance DOUBLE, design_effect DOUBLE, p_value DOUBLE
);
