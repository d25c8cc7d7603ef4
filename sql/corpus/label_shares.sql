-- One row per subset and label.
WITH counts AS (
    SELECT corpus, split, subset, gold AS label, sum(n)::BIGINT AS n_label
    FROM stored.counts
    WHERE cue IS NULL
    GROUP BY ALL
)

SELECT
    corpus, split, subset, label, s.n,
    coalesce(c.n_label, 0) AS n_label,
    ratio(coalesce(c.n_label, 0), s.n) AS share
FROM stored.subsets AS s
JOIN stored.labels AS l USING (corpus, split)
LEFT JOIN counts AS c USING (corpus, split, subset, label)
ORDER BY corpus, split, s.n DESC, subset, l.position
