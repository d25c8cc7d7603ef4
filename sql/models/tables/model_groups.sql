-- How many `groups` have n examples that a model was judged on, and n_correct that it got right.
CREATE TABLE blank.model_groups (n BIGINT, n_correct BIGINT, groups BIGINT);
