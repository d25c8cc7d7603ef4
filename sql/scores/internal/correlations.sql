-- One row per series that is set against the gold scores: a model's, or the overlap rate's where
-- model is NULL.
WITH series AS (
    SELECT corpus, split, model, pair, predicted_score AS x FROM stored.predictions
    UNION ALL
    SELECT corpus, split, model, pair, overlap FROM stored.features
),

ranked AS (
    SELECT
        corpus, split, s.model, pair, s.x, p.score,
        -- Tied values share the mean of their ranks.
        rank() OVER by_x + count(*) OVER by_x AS x_rank,
        rank() OVER by_score + count(*) OVER by_score AS score_rank
    FROM series AS s
    JOIN stored.pairs AS p USING (corpus, split, pair)
    WHERE s.x IS NOT NULL AND p.score IS NOT NULL
    WINDOW
        by_x AS (PARTITION BY corpus, split, s.model ORDER BY s.x),
        by_score AS (PARTITION BY corpus, split, s.model ORDER BY p.score)
)

SELECT
    corpus, split, model,
    count(*) AS n,
    pearson_r(x, score, pair) AS pearson,
    pearson_r(x_rank, score_rank, pair) AS spearman,
    CASE
        WHEN count(*) < 2 THEN 'there is only one scored pair'
        WHEN min(score) = max(score) THEN 'the gold scores are constant'
        WHEN min(x) = max(x) THEN 'its values are constant'
    END AS undefined_because
FROM ranked
GROUP BY corpus, split, model
