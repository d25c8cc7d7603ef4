-- One row per metadata field, value and label. The test is that of discovered_cues: is the label
-- more common with the value than its base rate? p_adjusted is over all the split's rows.
SELECT
    corpus, split, field, value, label, n_cue AS n, n_both, n_both / n_cue AS p_label_given_value,
    base_rate, p_adjusted <= alpha() AS significant, z, p_value, p_adjusted
FROM stored.metadata
ORDER BY corpus, split, field, value, label
