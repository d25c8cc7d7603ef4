-- How many `groups` have n pairs that a model was judged on, and n_correct that it got right.
CREATE TABLE blank.model_groups (n BIGINT, n_correct BIGINT, groups BIGINT);
