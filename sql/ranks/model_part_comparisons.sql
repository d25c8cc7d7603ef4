-- One row per two models, in both orders, and part, over the n examples that both answered. `z` is
-- McNemar's, with a continuity correction and no less variance than its groups show. `significant` is
-- at alpha(), corrected for the number of parts.
WITH by_group AS (
    SELECT corpus, split, a.model, b.model AS other, part, group_id, count(*) AS n,
        sum(a.credit - b.credit) AS lead, sum((a.credit - b.credit) ^ 2) AS squares
    FROM stored.answers AS a
    JOIN stored.answers AS b USING (corpus, split, example)
    JOIN stored.parts USING (corpus, split, example)
    JOIN stored.examples USING (corpus, split, example)
    WHERE a.model <> b.model AND a.credit IS NOT NULL AND b.credit IS NOT NULL
    GROUP BY ALL
),

by_part AS (
    SELECT corpus, split, model, other, part, sum(n)::BIGINT AS n, round(sum(lead), 9) AS lead,
        greatest(sum(squares), sum(lead ^ 2)) AS variance
    FROM by_group
    GROUP BY ALL
)

SELECT
    corpus, split, model, other, part, n, lead / n AS difference,
    sign(lead) * greatest(abs(lead) - 1, 0) / nullif(sqrt(variance), 0) AS z,
    abs(z) > z_among(count(*) OVER (PARTITION BY corpus, split, model, other)) AS significant
FROM by_part
