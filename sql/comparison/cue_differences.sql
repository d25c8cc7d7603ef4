-- One row per subset, cue, label and other split, of any corpus: P(label | cue) here minus there, and
-- the odds ratio of cue and label here over that there. Only the second is free of a change in the
-- labels' shares. The 95% intervals respect groups, and treat the two splits as independent, so they
-- are wide where the two share pairs. A name that the two define differently has no row.
WITH rates AS (
    SELECT
        *,
        p_label_given_cue * n_effective AS k_effective,
        log_odds_ratio(n, n_cue, n_label, n_both) AS log_odds,
        -- Groups inflate the two sides' parts apart: with the cue, and as for the label at large.
        n_cue / n_effective * log_odds_variance(n_both, n_cue)
            + l.effect * log_odds_variance(n_label - n_both, n - n_cue) AS variance
    FROM internal.comparable_rates
    JOIN (SELECT corpus, split, label, effect FROM internal.label_rates) AS l USING (corpus, split, label)
)

SELECT
    a.corpus, a.split, b.corpus AS other_corpus, b.split AS other_split, subset, cue, label,
    a.n_cue, a.n_both, a.p_label_given_cue, a.base_rate,
    b.n_cue AS other_n_cue,
    b.n_both AS other_n_both,
    b.p_label_given_cue AS other_p_label_given_cue,
    b.base_rate AS other_base_rate,
    a.p_label_given_cue - b.p_label_given_cue AS difference,
    newcombe_low(a.k_effective, a.n_effective, b.k_effective, b.n_effective) AS difference_low,
    newcombe_high(a.k_effective, a.n_effective, b.k_effective, b.n_effective) AS difference_high,
    exp(a.log_odds) AS odds_ratio,
    exp(b.log_odds) AS other_odds_ratio,
    exp(a.log_odds - b.log_odds) AS odds_change,
    odds_change / exp(z_95() * sqrt(a.variance + b.variance)) AS odds_change_low,
    odds_change * exp(z_95() * sqrt(a.variance + b.variance)) AS odds_change_high
FROM rates AS a
JOIN rates AS b USING (subset, cue, label, definition)
WHERE a.corpus <> b.corpus OR a.split <> b.split
ORDER BY a.corpus, a.split, other_corpus, other_split, subset, cue, label
