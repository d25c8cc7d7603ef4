-- How many `groups` have n pairs in a subset, n_cue of them with the cue, n_label with the label and
-- n_both with both. Only groups that have the cue and the label are counted, and a NULL cue or
-- label is one that every pair has.
CREATE TABLE blank.group_cells (
    subset VARCHAR, cue VARCHAR, label VARCHAR, n BIGINT, n_cue BIGINT, n_label BIGINT,
    n_both BIGINT, groups BIGINT
);
