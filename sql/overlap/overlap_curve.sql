-- One row per label and cut-off: the label's share of the n pairs of highest overlap.
-- There are ten cut-offs to each power of ten.
WITH steps AS (
    SELECT
        corpus, split, ceil(round(log10(rank) * 10, 9)) AS step, label,
        count(*) AS n_label, max(rank) AS n, min(overlap) AS lowest_overlap
    FROM stored.ranking
    WHERE rank IS NOT NULL
    GROUP BY ALL
),

cuts AS (
    SELECT corpus, split, step, max(n) AS n, min(lowest_overlap) AS lowest_overlap
    FROM steps
    GROUP BY ALL
),

running AS (
    SELECT
        corpus, split, c.n, c.lowest_overlap, label,
        (sum(coalesce(s.n_label, 0)) OVER (PARTITION BY corpus, split, label ORDER BY step))::BIGINT
            AS n_label
    FROM cuts AS c
    JOIN stored.labels USING (corpus, split)
    LEFT JOIN steps AS s USING (corpus, split, step, label)
)

SELECT *, n_label / n AS share FROM running ORDER BY corpus, split, n, label
