-- One row per model and labelled pair for which it gave a label.
SELECT corpus, split, p.model, pair, r.rank, p.predicted = r.label AS correct
FROM stored.predictions AS p
JOIN stored.ranking AS r USING (corpus, split, pair)
WHERE p.predicted IS NOT NULL
