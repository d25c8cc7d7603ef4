-- One row per family of models: the mean and spread of its members' accuracies and correlations.
SELECT
    corpus, split, family, count(*) AS n_models,
    avg(accuracy ORDER BY model) AS accuracy,
    stddev_samp(accuracy ORDER BY model) AS accuracy_sd,
    min(accuracy) AS accuracy_min,
    max(accuracy) AS accuracy_max,
    avg(pearson ORDER BY model) AS pearson,
    stddev_samp(pearson ORDER BY model) AS pearson_sd
FROM model_scores
JOIN models USING (corpus, split, model)
WHERE family IS NOT NULL
GROUP BY corpus, split, family
ORDER BY corpus, split, family
