-- The rows of cue_stats, each with the test that its cue and label are independent. `z` is the lesser
-- of the score test's and the likelihood ratio's, since the first is far too large where few pairs
-- are expected to have both. Its variance is inflated as the groups demand.
WITH rates AS (FROM internal.conditionals),

cells AS (FROM stored.group_cells),

parts AS (
    SELECT
        *,
        n_both - n_cue * base_rate AS excess,
        cell_bits(n_both, n_cue, n_label, n) + cell_bits(n_label - n_both, n - n_cue, n_label, n)
            AS label_bits,
        cell_bits(n_cue - n_both, n_cue, n - n_label, n)
            + cell_bits(n - n_cue - n_label + n_both, n - n_cue, n - n_label, n) AS rest_bits
    FROM with_intervals(rates, cells)
)

SELECT
    * EXCLUDE (excess, rest_bits),
    sign(excess) * sqrt(least(
        coalesce(ratio(excess ^ 2, n_cue * (1 - n_cue / n) * base_rate * (1 - base_rate)), 0),
        greatest(2 * ln(2) * n * (label_bits + rest_bits), 0)
    ) / design_effect) AS z,
    count(*) OVER (PARTITION BY corpus, split, subset, cue) AS n_labels
FROM parts
