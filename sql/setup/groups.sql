-- How groups enter the statistics of a cue and a label. Each macro takes the names of relations.

-- One row per model, subset, cue and label, with both conditionals. `counted` has those four and n,
-- and `label_sets` each model's labels. An unavailable cue keeps its rows, with NULL counts.
CREATE MACRO conditionals_of(counted, label_sets, subsets, cues) AS TABLE
WITH counts AS (
    SELECT corpus, split, model, subset, cue, label, sum(n)::BIGINT AS n FROM query_table(counted) GROUP BY ALL
),
cells AS (
    SELECT
        l.corpus, l.split, l.model, s.subset, c.cue, l.label,
        coalesce(everyone.n, 0) AS n_label,
        CASE WHEN c.unavailable_because IS NULL THEN coalesce(with_cue.n, 0) END AS n_both
    FROM query_table(label_sets) AS l
    JOIN query_table(subsets) AS s USING (corpus, split)
    JOIN query_table(cues) AS c USING (corpus, split)
    LEFT JOIN counts AS everyone
        ON everyone.corpus = l.corpus AND everyone.split = l.split
        AND everyone.model IS NOT DISTINCT FROM l.model
        AND everyone.subset = s.subset AND everyone.label = l.label AND everyone.cue IS NULL
    LEFT JOIN counts AS with_cue
        ON with_cue.corpus = l.corpus AND with_cue.split = l.split
        AND with_cue.model IS NOT DISTINCT FROM l.model
        AND with_cue.subset = s.subset AND with_cue.label = l.label AND with_cue.cue = c.cue
),
totals AS (
    SELECT
        corpus, split, model, subset, cue, label,
        (sum(n_label) OVER labels)::BIGINT AS n,
        (sum(n_both) OVER labels)::BIGINT AS n_cue,
        n_label,
        n_both
    FROM cells
    WINDOW labels AS (PARTITION BY corpus, split, model, subset, cue)
)
SELECT
    *,
    ratio(n_both, n_cue) AS p_label_given_cue,
    ratio(n_both, n_label) AS p_cue_given_label,
    ratio(n_label, n) AS base_rate,
    ratio(p_label_given_cue, base_rate) AS lift
FROM totals;

-- Rows of conditionals_of, with their intervals and the design effect of their test.
CREATE MACRO with_intervals(conditionals, cells) AS TABLE
WITH keyed AS (
    SELECT [corpus, split, model, subset] AS place, * FROM query_table(cells)
),
cue_sizes AS (
    SELECT place, cue, sum(groups * n_cue) AS all_cue FROM keyed WHERE label IS NULL GROUP BY ALL
),
label_sizes AS (
    SELECT place, label, sum(groups * n_label) AS all_label FROM keyed WHERE cue IS NULL GROUP BY ALL
),
-- Sums over groups. In each name, k counts the pairs with both, c the cue, l the label and n all.
-- A jackknife's terms are those that end in a c or an l after an underscore.
sums AS MATERIALIZED (
    SELECT
        place, k.cue, k.label, sum(groups) AS g,
        sum(groups * n_both * n_both)::DOUBLE AS kk, sum(groups * n_both * n_cue)::DOUBLE AS kc,
        sum(groups * n_both * n_label)::DOUBLE AS kl, sum(groups * n_both * n)::DOUBLE AS kn,
        sum(groups * n_label * n_cue)::DOUBLE AS lc,
        sum(groups * ratio(n_both, all_cue - n_cue) ^ 2) AS kk_c,
        sum(groups * ratio(n_both * n_cue, (all_cue - n_cue) ^ 2)) AS kc_c,
        sum(groups * ratio(n_both, all_label - n_label) ^ 2) AS kk_l,
        sum(groups * ratio(n_both * n_label, (all_label - n_label) ^ 2)) AS kl_l
    FROM keyed AS k
    JOIN cue_sizes AS c USING (place)
    JOIN label_sizes AS l USING (place)
    WHERE c.cue IS NOT DISTINCT FROM k.cue AND l.label IS NOT DISTINCT FROM k.label
    GROUP BY ALL
),
-- A macro's arguments are copied wherever it uses them, so each step here names what the next needs.
spreads AS (
    SELECT
        r.*,
        r.n_cue ^ 2 / by_cue.kk AS kish_cue,
        r.n_label ^ 2 / by_label.kk AS kish_label,
        (1 - 1 / by_cue.g) * (
            coalesce(s.kk_c - 2 * p_label_given_cue * s.kc_c, 0) + p_label_given_cue ^ 2 * by_cue.kk_c
        ) AS spread_cue,
        (1 - 1 / by_label.g) * (
            coalesce(s.kk_l - 2 * p_cue_given_label * s.kl_l, 0) + p_cue_given_label ^ 2 * by_label.kk_l
        ) AS spread_label,
        -- With u = (cue - c) * (label - b): the sum over groups of (their sum of u) squared,
        coalesce(s.kk - 2 * c * s.kl - 2 * b * s.kc + 2 * c * b * (s.kn + s.lc), 0)
            + c ^ 2 * (by_label.kk - 2 * b * by_label.kn) + b ^ 2 * (by_cue.kk - 2 * c * by_cue.kn)
            + (c * b) ^ 2 * everyone.kk AS by_group,
        -- and the sum over rows of u squared. Their difference is what rows of one group share.
        r.n_both * (1 - 2 * c) * (1 - 2 * b) + r.n_cue * (1 - 2 * c) * b ^ 2
            + r.n_label * (1 - 2 * b) * c ^ 2 + r.n * (c * b) ^ 2 AS by_row
    FROM (
        SELECT [corpus, split, model, subset] AS place, *, ratio(n_cue, n) AS c, base_rate AS b
        FROM query_table(conditionals)
    ) AS r
    LEFT JOIN sums AS s ON s.place = r.place AND s.cue = r.cue AND s.label = r.label
    LEFT JOIN (FROM sums WHERE label IS NULL) AS by_cue ON by_cue.place = r.place AND by_cue.cue = r.cue
    LEFT JOIN (FROM sums WHERE cue IS NULL) AS by_label
        ON by_label.place = r.place AND by_label.label = r.label
    LEFT JOIN (FROM sums WHERE cue IS NULL AND label IS NULL) AS everyone ON everyone.place = r.place
),
sizes AS (
    SELECT
        *,
        effective_n(n_both, n_cue, spread_cue, kish_cue) AS n_effective,
        effective_n(n_both, n_label, spread_label, kish_label) AS label_effective,
        quantile_95(n_cue, kish_cue) AS quantile_cue,
        quantile_95(n_label, kish_label) AS quantile_label
    FROM spreads
)
SELECT
    corpus, split, model, subset, cue, label, n, n_cue, n_label, n_both, p_label_given_cue,
    share_bound(n_both, n_cue, n_effective, -quantile_cue) AS p_label_given_cue_low,
    share_bound(n_both, n_cue, n_effective, quantile_cue) AS p_label_given_cue_high,
    p_cue_given_label,
    share_bound(n_both, n_label, label_effective, -quantile_label) AS p_cue_given_label_low,
    share_bound(n_both, n_label, label_effective, quantile_label) AS p_cue_given_label_high,
    base_rate, lift, n_effective,
    round(1 + greatest(ratio(by_group - by_row, n * c * (1 - c) * b * (1 - b)), 0), 9) AS design_effect
FROM sizes;
