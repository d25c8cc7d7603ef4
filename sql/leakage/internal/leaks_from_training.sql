-- One row per split and kind: how many of its n examples leak from the training split. The kind `pair`
-- is any of the three that repeat a whole example, and `sentence` is either of the other two.
WITH leaks AS (
    SELECT l.corpus, l.split, example, kind, other_split
    FROM stored.leakage AS l
    JOIN stored.splits AS s ON s.corpus = l.corpus AND s.split = l.other_split
    WHERE s.is_training
)

SELECT corpus, split, other_split, kind, count(DISTINCT example) AS k, any_value(kept) AS n
FROM (
    FROM leaks
    UNION ALL
    SELECT * REPLACE (if(kind IN ('premise', 'hypothesis'), 'sentence', 'pair') AS kind) FROM leaks
)
JOIN stored.ledger USING (corpus, split)
GROUP BY corpus, split, other_split, kind
