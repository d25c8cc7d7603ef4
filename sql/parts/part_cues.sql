-- One row per part and cue: `k` of the `n` examples that it applies to have `label`, which is the one
-- that it moves furthest from `chance` there. Among options, `k` counts the items in which it is right.
SELECT
    corpus, split, part, cue, n, k::BIGINT AS k, k / n AS rate, chance, p_adjusted,
    CASE
        WHEN n < few_pairs() THEN if(repeats, 'too few items', 'too few pairs')
        WHEN p_adjusted > alpha() THEN 'no clear effect'
        WHEN NOT matters(k / n, chance) THEN 'negligible'
        ELSE 'valid'
    END AS verdict,
    label,
    CASE sign(round(k / n - chance, 9)) WHEN 1 THEN 'to' WHEN -1 THEN 'against' END AS direction,
    (k - n * chance) / nullif(sqrt(design_effect * n * chance * (1 - chance)), 0) AS z
FROM stored.part_counts
JOIN (SELECT corpus, split, count(repeats) > 0 AS repeats FROM stored.examples GROUP BY ALL) USING (corpus, split)
ORDER BY corpus, split, part, cue
