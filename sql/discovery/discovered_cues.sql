-- One row per n-gram, side and label. The test is exact and one-sided: is the label more common
-- with the n-gram than its base rate? Its pairs count as n_effective independent ones, and
-- p_adjusted is Bonferroni's, over all the split's rows.
WITH labels AS (
    SELECT
        corpus, split, label, l.position, s.share AS base_rate, p.smoothing,
        count(*) OVER (PARTITION BY corpus, split) AS n_labels
    FROM stored.labels AS l
    JOIN label_shares AS s USING (corpus, split, label)
    JOIN stored.splits AS p USING (corpus, split)
    WHERE s.subset = 'all'
),

ngrams AS NOT MATERIALIZED (SELECT * EXCLUDE (model) FROM stored.ngrams),

tests AS (
    SELECT t.*, l.* EXCLUDE (corpus, split, label)
    FROM stored.ngram_tests AS t
    JOIN labels AS l USING (corpus, split, label)
),

-- In two parts, so that a query for significant rows never lists the many that count 0.
cells AS (
    SELECT g.side, g.ngram, t.*, t.p_adjusted <= alpha() AS significant
    FROM (SELECT *, unnest(positions) AS position, unnest(counts) AS n_both FROM ngrams) AS g
    JOIN tests AS t USING (corpus, split, position, n_cue, n_squared, n_both)
    UNION ALL
    SELECT g.side, g.ngram, t.*, false
    FROM ngrams AS g
    JOIN tests AS t USING (corpus, split, n_cue, n_squared)
    WHERE t.n_both = 0 AND t.position NOT IN g.positions
)

SELECT
    corpus, split, side || ':' || ngram AS cue, side, ngram, label, n_cue, n_both,
    n_both / n_cue AS p_label_given_cue,
    base_rate,
    -- Smoothing adds `smoothing` pairs a label, spread as the base rates are, so that a rare
    -- n-gram tends to 0 even where the labels are skewed.
    log2(nullif(
        ratio(n_both + smoothing * n_labels * base_rate, (n_cue + smoothing * n_labels) * base_rate),
        0
    )) AS pmi,
    z, p_value, p_adjusted, significant,
    n_cue / design_effect AS n_effective
FROM cells
