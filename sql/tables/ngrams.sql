-- One row per n-gram and side. `by_label` is in the order of labels.position.
CREATE TABLE blank.ngrams (side VARCHAR, ngram VARCHAR, n_cue BIGINT, by_label BIGINT[]);
