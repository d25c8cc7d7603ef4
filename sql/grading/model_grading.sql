-- One row per model: of its n judged answers, those that name nothing, that hit the token limit, and that
-- its file graded otherwise. `n_doubtful` have any of these; at most `could_gain` of accuracy could be
-- missing for that reason, and at most `could_lose` could be undeserved.
SELECT
    corpus, split, model, count(*) AS n,
    count(*) FILTER (unparsed) AS n_unparsed,
    count(*) FILTER (truncated) AS n_truncated,
    count(*) FILTER (regraded) AS n_regraded,
    count(*) FILTER (unparsed OR truncated OR regraded) AS n_doubtful,
    round(avg(credit), 12) AS accuracy,
    round(avg(reported_credit), 12) AS reported_accuracy,
    round(avg(gain), 12) AS could_gain,
    round(avg(loss), 12) AS could_lose
FROM internal.doubts
GROUP BY corpus, split, model
ORDER BY corpus, split, model
