-- One row per label: its share of a split, and how far groups inflate that share's variance.
WITH cells AS (FROM stored.group_cells WHERE subset = 'all' AND cue IS NULL),

sizes AS (SELECT corpus, split, sum(groups * n * n) AS nn FROM cells WHERE label IS NULL GROUP BY ALL),

sums AS (
    SELECT corpus, split, label, sum(groups * n_label * n_label) AS ll, sum(groups * n_label * n) AS ln
    FROM cells
    GROUP BY ALL
)

SELECT
    corpus, split, label, s.n, s.n_label, s.share AS base_rate,
    greatest(ratio(ll - 2 * share * ln + share ^ 2 * nn, s.n_label * (1 - share)), 1) AS effect
FROM label_shares AS s
LEFT JOIN sizes USING (corpus, split)
LEFT JOIN sums USING (corpus, split, label)
WHERE s.subset = 'all'
