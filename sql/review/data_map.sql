-- One row per family and labelled pair for which two or more of its models have probabilities, after
-- Swayamdipta et al. (2020). `confidence` and `variability` are the mean and standard deviation of
-- the gold label's probability, and `correctness` is the share of those models that are right.
WITH given AS (
    SELECT
        corpus, split, m.family, model, pair, r.label, p.predicted,
        p.probabilities[list_position(p.probability_labels, r.label)] AS p_label
    FROM stored.predictions AS p
    JOIN stored.models AS m USING (corpus, split, model)
    JOIN stored.ranking AS r USING (corpus, split, pair)
    WHERE m.family IS NOT NULL
)

SELECT
    corpus, split, family, pair, label, count(*) AS n_models,
    round(avg(p_label), 12) AS confidence,
    round(stddev_pop(p_label), 12) AS variability,
    avg((predicted = label)::INT) AS correctness
FROM given
WHERE p_label IS NOT NULL
GROUP BY corpus, split, family, pair, label
HAVING count(*) > 1
