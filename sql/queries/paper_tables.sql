-- One row per subset, cue and label: Tables 5 to 8 of Dasgupta et al. (2019), in percent.
SELECT
    corpus, split, cue, subset, label, n_both,
    round(100 * p_cue_given_label, 1) AS cue_given_label,
    round(100 * p_label_given_cue, 1) AS label_given_cue
FROM cue_stats
WHERE cue IN ('antonym', 'negation') AND label IN ('contradiction', 'entailment')
ORDER BY corpus, split, cue, n DESC, label
