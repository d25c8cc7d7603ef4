-- One row per split, kind and other split, or any other where that is NULL: how many of its n examples
-- are there too. The kind `whole` is any of the three that repeat a whole example, and `part` is either
-- of the other two. Nothing leaks into a training split.
WITH leaks AS (
    SELECT corpus, split, example, kind, other_split FROM stored.leakage WHERE NOT named_for_training(split)
)

SELECT corpus, split, other_split, kind, count(DISTINCT example) AS k, any_value(kept) AS n
FROM (
    FROM leaks
    UNION ALL
    SELECT * REPLACE (if(kind IN ('premise', 'hypothesis'), 'part', 'whole') AS kind) FROM leaks
)
JOIN stored.ledger USING (corpus, split)
GROUP BY GROUPING SETS ((corpus, split, other_split, kind), (corpus, split, kind))
