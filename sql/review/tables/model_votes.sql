-- One row per labelled example that got a vote, under its first pair. `score` is the votes for its best
-- rival less those for its key, as a share of the `n_voices` that voted on it, and `tally` names the commonest answers.
CREATE TABLE blank.model_votes (
    pair BIGINT, suggested VARCHAR, score DOUBLE, tally VARCHAR, judged_by VARCHAR, n_voices BIGINT
);
