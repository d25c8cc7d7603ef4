-- One row per classifier and label that it could give: the corpus's labels, and any more that it used.
SELECT m.corpus, m.split, m.model, l.label
FROM stored.model_counts AS m
JOIN stored.labels AS l USING (corpus, split)
UNION
SELECT corpus, split, model, predicted FROM stored.model_counts
