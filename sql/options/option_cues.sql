-- One row per cue, and per word of the options. It is applicable to an item if exactly one option
-- has it, and productive if that one is right. `direction` says on which side of chance it lies.
WITH sizes AS (
    SELECT corpus, split, count(gold) AS n_items FROM stored.examples
    WHERE repeats IS NOT NULL
    GROUP BY ALL
),

counted AS (
    SELECT
        corpus, split, cue, n_items, d.unavailable_because, c.chance, c.p_adjusted,
        coalesce(d.origin, 'word') AS origin,
        CASE WHEN d.unavailable_because IS NULL THEN coalesce(c.n, 0) END AS n_applicable,
        CASE WHEN d.unavailable_because IS NULL THEN coalesce(c.k, 0)::BIGINT END AS n_productive,
        c.k / c.n AS productivity,
        c.n / c.design_effect AS n_effective
    FROM stored.option_counts AS c
    FULL JOIN stored.cues AS d USING (corpus, split, cue)
    JOIN sizes USING (corpus, split)
)

SELECT
    corpus, split, cue, n_items, n_applicable, n_productive, productivity, chance,
    ratio(n_applicable, n_items) AS coverage,
    CASE
        WHEN unavailable_because IS NOT NULL THEN 'unavailable'
        WHEN n_items = 0 THEN 'no labels'
        WHEN n_applicable < few_pairs() THEN 'too few items'
        WHEN p_adjusted > alpha() THEN 'no clear effect'
        WHEN NOT matters(productivity, chance) THEN 'negligible'
        ELSE 'valid'
    END AS verdict,
    CASE sign(round(productivity - chance, 9)) WHEN 1 THEN 'to' WHEN -1 THEN 'against' END AS direction,
    wilson_low(productivity * n_effective, n_effective) AS productivity_low,
    wilson_high(productivity * n_effective, n_effective) AS productivity_high,
    p_adjusted, origin, unavailable_because
FROM counted
ORDER BY corpus, split, cue
