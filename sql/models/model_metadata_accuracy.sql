-- One row per model, metadata column and value, counting examples.
SELECT
    corpus, split, m.model, f.field, f.value,
    count(*) AS n,
    total(m.credit) AS n_correct,
    n_correct / count(*) AS accuracy
FROM internal.marked AS m
JOIN internal.metadata_cells AS f USING (corpus, split, pair)
GROUP BY corpus, split, m.model, f.field, f.value
ORDER BY corpus, split, model, field, value
