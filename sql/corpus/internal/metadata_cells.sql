-- One row per record and metadata field. Lists and nested objects are left out.
SELECT corpus, split, pair, entry.key AS field, entry.value ->> '$' AS value
FROM (
    SELECT corpus, split, pair, unnest(map_entries(metadata::JSON::MAP(VARCHAR, JSON))) AS entry
    FROM stored.pairs
    WHERE metadata <> '{}'
)
WHERE coalesce(json_type(entry.value), 'NULL') NOT IN ('ARRAY', 'OBJECT')
