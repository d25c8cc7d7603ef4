-- One row per labelled example. `score` is the margin of the models' votes against the label, or else
-- -ln p(label) under the best calibrated model at hand. Rank 1 is the split's most doubtful label.
-- These are rows to look at, not known errors.
SELECT
    corpus, split, pair, e.gold AS label, j.suggested, j.score,
    row_number() OVER (PARTITION BY corpus, split ORDER BY j.score DESC, pair) AS rank,
    j.judged_by, v.votes, v.n_agreeing, e.example, j.tally AS model_votes
FROM internal.judged_labels AS j
JOIN stored.examples AS e USING (corpus, split, pair)
LEFT JOIN stored.votes AS v USING (corpus, split, pair)
