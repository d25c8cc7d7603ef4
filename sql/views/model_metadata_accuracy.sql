-- One row per model, metadata column and value. Lists and nested objects are left out.
WITH fields AS (
    SELECT corpus, split, pair, unnest(map_entries(metadata::JSON::MAP(VARCHAR, JSON))) AS entry
    FROM stored.pairs
    WHERE metadata <> '{}'
)

SELECT
    corpus, split, m.model,
    f.entry.key AS field,
    f.entry.value ->> '$' AS value,
    count(*) AS n,
    count(*) FILTER (m.correct) AS n_correct,
    n_correct / count(*) AS accuracy
FROM internal.marked AS m
JOIN fields AS f USING (corpus, split, pair)
WHERE coalesce(json_type(f.entry.value), 'NULL') NOT IN ('ARRAY', 'OBJECT')
GROUP BY corpus, split, m.model, field, value
ORDER BY corpus, split, model, field, value
