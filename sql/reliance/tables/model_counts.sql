-- As counts, for one model and by its predicted label too.
CREATE TABLE blank.model_counts (
    subset VARCHAR, cue VARCHAR, gold VARCHAR, predicted VARCHAR, n BIGINT
);
