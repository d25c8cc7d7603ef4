-- One row per labelled example. `score` is -ln p(label) under the best calibrated model at hand, and
-- rank 1 is the split's least likely label. These are rows to look at, not known errors.
SELECT
    corpus, split, pair, e.gold AS label, j.suggested, j.score,
    row_number() OVER (PARTITION BY corpus, split ORDER BY j.score DESC, pair) AS rank,
    j.judged_by, v.votes, v.n_agreeing, e.example
FROM internal.judged_labels AS j
JOIN stored.examples AS e USING (corpus, split, pair)
LEFT JOIN stored.votes AS v USING (corpus, split, pair)
