-- One row per item with options.
CREATE TABLE blank.items (
    item BIGINT, item_id VARCHAR, first_pair BIGINT, n_options BIGINT, n_right BIGINT,
    answer BIGINT, repeats BOOLEAN
);
