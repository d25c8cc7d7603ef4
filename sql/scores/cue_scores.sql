-- One row per cue, in splits that have scores: the mean score with the cue and without it.
WITH scored AS (
    -- Decimals add up exactly, in any order.
    SELECT corpus, split, pair, score::DECIMAL(38, 15) AS score
    FROM stored.pairs
    WHERE score IS NOT NULL
),

everyone AS (SELECT corpus, split, count(*) AS n, sum(score) AS total FROM scored GROUP BY ALL),

with_cue AS (
    SELECT corpus, split, cue, count(*) AS n, sum(score) AS total
    FROM scored
    JOIN stored.cue_hits USING (corpus, split, pair)
    GROUP BY ALL
)

SELECT
    corpus, split, cue,
    CASE WHEN c.unavailable_because IS NULL THEN coalesce(w.n, 0) END AS n_with,
    ratio(w.total, n_with) AS mean_with,
    e.n - n_with AS n_without,
    ratio(e.total - coalesce(w.total, 0), n_without) AS mean_without,
    mean_with - mean_without AS difference
FROM stored.cues AS c
JOIN everyone AS e USING (corpus, split)
LEFT JOIN with_cue AS w USING (corpus, split, cue)
ORDER BY corpus, split, cue
