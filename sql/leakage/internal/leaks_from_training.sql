-- One row per split and kind: how many of its n pairs leak from the training split. The kind `pair`
-- is any of the three that repeat a whole pair, and `sentence` is either of the other two. In a corpus
-- of items, it counts those: all the options of one have the same kinds.
WITH leaks AS (
    SELECT l.corpus, l.split, pair, kind, other_split
    FROM stored.leakage AS l
    JOIN stored.splits AS s ON s.corpus = l.corpus AND s.split = l.other_split
    LEFT JOIN stored.items AS i ON i.corpus = l.corpus AND i.split = l.split AND i.first_pair = l.pair
    WHERE s.is_training AND (i.item IS NOT NULL OR l.corpus NOT IN (SELECT corpus FROM stored.items))
),

sizes AS (SELECT corpus, split, count(*) AS n_items FROM stored.items GROUP BY ALL)

SELECT corpus, split, other_split, kind, count(DISTINCT pair) AS k, any_value(coalesce(n_items, kept)) AS n
FROM (
    FROM leaks
    UNION ALL
    SELECT * REPLACE (if(kind IN ('premise', 'hypothesis'), 'sentence', 'pair') AS kind) FROM leaks
)
JOIN stored.ledger USING (corpus, split)
LEFT JOIN sizes USING (corpus, split)
GROUP BY corpus, split, other_split, kind
