-- One row per example: a pair, an item or a single text. `gold` is its label, or the letters of its
-- right options. `pair` is its first row of `pairs`.
SELECT corpus, split, example, p.pair_id AS example_id, part, gold, group_id, fold, pair
FROM stored.examples
JOIN stored.pairs AS p USING (corpus, split, pair)
LEFT JOIN stored.parts USING (corpus, split, example)
