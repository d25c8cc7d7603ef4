-- One row per n-gram and side. It has `counts` pairs with the labels at `positions`, and none with
-- the others. n_squared is the sum over groups of its squared count, or n_cue where a group's labels
-- are no more alike than any.
CREATE TABLE blank.ngrams (
    side VARCHAR, ngram VARCHAR, n_cue BIGINT, n_squared BIGINT, positions BIGINT[], counts BIGINT[]
);
