-- One row per subset and cue: whether its claim pays off there.
-- `validity` is how far P(target label | cue) departs from the base rate, in the claimed direction.
-- `bits` is the mutual information of the cue and the gold label.
WITH claims AS (
    SELECT
        corpus, split, subset, cue, c.origin, c.available, c.target_label, c.direction,
        u.n, s.n_cue, s.n_label, s.n_both, s.p_label_given_cue, s.p_label_given_cue_low,
        s.p_label_given_cue_high, s.p_cue_given_label, s.base_rate, s.lift, s.n_effective,
        sum(s.label_bits) OVER (
            PARTITION BY corpus, split, subset, cue ORDER BY s.label
            ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
        ) AS bits,
        s.z AS score,
        CASE c.direction WHEN 'to' THEN 1 ELSE -1 END AS sign,
        -- A claim that was chosen by looking at this split was tested for every label.
        z_among(t.n_tests * CASE
            WHEN p.is_training AND (d.stated_label IS NULL OR c.origin = 'discovered') THEN s.n_labels
            ELSE 1
        END) AS z
    FROM cues AS c
    JOIN stored.cues AS d USING (corpus, split, cue)
    JOIN stored.splits AS p USING (corpus, split)
    JOIN internal.cue_tests AS t USING (corpus, split)
    JOIN stored.subsets AS u USING (corpus, split)
    LEFT JOIN internal.cue_rates AS s USING (corpus, split, subset, cue)
    -- A cue that never fires in the training split has no claim, but keeps one row.
    QUALIFY row_number() OVER (
        PARTITION BY corpus, split, subset, cue ORDER BY s.label = c.target_label DESC, s.label
    ) = 1
)

SELECT
    corpus, split, subset, cue, origin, target_label, direction, n, n_cue,
    CASE
        WHEN target_label IS NOT NULL THEN COLUMNS([
            'n_label', 'n_both', 'p_label_given_cue', 'p_label_given_cue_low',
            'p_label_given_cue_high', 'p_cue_given_label', 'base_rate', 'lift'
        ])
    END AS '\0',
    CASE WHEN target_label IS NOT NULL THEN sign * (p_label_given_cue - base_rate) END AS validity,
    CASE
        WHEN NOT available THEN 'unavailable'
        WHEN n = 0 THEN 'no labels'
        WHEN target_label IS NULL OR n_cue < few_pairs() THEN 'too few pairs'
        WHEN score IS NULL OR abs(score) <= z THEN 'no clear effect'
        WHEN NOT matters(p_label_given_cue, base_rate) THEN 'negligible'
        WHEN sign * score > 0 THEN 'valid'
        ELSE 'reversed'
    END AS verdict,
    CASE WHEN target_label IS NOT NULL THEN n_effective END AS n_effective,
    CASE WHEN n > 0 AND available THEN greatest(bits, 0) END AS bits
FROM claims
ORDER BY corpus, split, n DESC, subset, cue
