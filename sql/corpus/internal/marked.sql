-- One row per model and example on which it is judged, with the example's first pair.
SELECT corpus, split, a.model, e.pair, e.n_pairs, a.credit
FROM stored.answers AS a
JOIN stored.examples AS e USING (corpus, split, example)
WHERE a.credit IS NOT NULL
