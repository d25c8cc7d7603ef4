-- One row per model, gold label and predicted label. `share` is of the gold label's pairs.
WITH counts AS (
    SELECT corpus, split, model, gold, predicted, sum(n)::BIGINT AS n
    FROM stored.model_counts
    WHERE subset = 'all' AND cue IS NULL
    GROUP BY ALL
),

cells AS (
    SELECT corpus, split, m.model, g.label AS gold, m.label AS predicted
    FROM internal.model_labels AS m
    JOIN stored.labels AS g USING (corpus, split)
)

SELECT
    corpus, split, model, gold, predicted,
    coalesce(c.n, 0) AS n,
    ratio(coalesce(c.n, 0), sum(c.n) OVER (PARTITION BY corpus, split, model, gold)) AS share
FROM cells
LEFT JOIN counts AS c USING (corpus, split, model, gold, predicted)
ORDER BY corpus, split, model, gold, predicted
