-- One row per n-gram, side and label. The test is exact and one-sided: is the label more common
-- with the n-gram than its base rate? p_adjusted is Bonferroni's, over all the split's rows.
WITH labels AS (
    SELECT
        corpus, split, label, l.position, s.share AS base_rate, p.smoothing,
        count(*) OVER (PARTITION BY corpus, split) AS n_labels
    FROM stored.labels AS l
    JOIN label_shares AS s USING (corpus, split, label)
    JOIN stored.splits AS p USING (corpus, split)
    WHERE s.subset = 'all'
),

cells AS (
    SELECT
        corpus, split, g.side, g.ngram, l.label, g.n_cue, g.by_label[l.position] AS n_both,
        l.base_rate, l.smoothing, l.n_labels
    FROM stored.ngrams AS g
    JOIN labels AS l USING (corpus, split)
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
    t.z, t.p_value, t.p_adjusted,
    t.p_adjusted <= alpha() AS significant
FROM cells
JOIN stored.ngram_tests AS t USING (corpus, split, label, n_cue, n_both)
