-- One row per family and cue: of the n_models in which it could be tested, how many follow it.
SELECT
    corpus, split, family, cue, count(follows) AS n_models, count(*) FILTER (follows) AS n_following,
    avg(reliance ORDER BY model) AS reliance,
    stddev_samp(reliance ORDER BY model) AS reliance_sd
FROM model_shortcuts
JOIN models USING (corpus, split, model)
WHERE family IS NOT NULL
GROUP BY corpus, split, family, cue
ORDER BY corpus, split, family, cue
