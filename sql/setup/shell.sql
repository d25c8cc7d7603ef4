-- How the plain DuckDB shell finds a workspace's files: by reading its manifests.
-- `corpus-stats sql --setup-script` prints this with everything else that the views need.

SET VARIABLE manifests =
    regexp_replace(getvariable('workspace'), '[*?\[]', '[\0]', 'g') || '/corpora/[!.]*.json';

-- A script cannot warn, so it stops where the commands would leave a corpus out.
SET VARIABLE damaged = (
    SELECT error('The manifest ' || filename || ' is damaged. Run that corpus again, or remove it.')
    FROM read_blob(getvariable('manifests'))
    WHERE try(json_type(decode(content), '$.files')) IS DISTINCT FROM 'ARRAY'
);

CREATE TABLE stored.files AS
WITH entries AS (
    SELECT name AS corpus, format, unnest(files, recursive := true), generate_subscripts(files, 1) AS i
    FROM read_json(
        getvariable('manifests'),
        columns = {
            name: 'VARCHAR',
            format: 'INTEGER',
            files: 'STRUCT("table" VARCHAR, split VARCHAR, model VARCHAR, path VARCHAR)[]'
        },
        hive_partitioning = false,
        maximum_object_size = 268435456
    )
)
SELECT
    "table",
    row_number() OVER (PARTITION BY "table" ORDER BY corpus, i) - 1 AS file_index,
    corpus,
    split,
    model,
    CASE
        WHEN format > 2 THEN error('This workspace is newer than this script.')
        WHEN format < 2 THEN error(corpus || ' is in an older format. Print this script again.')
        ELSE regexp_replace(getvariable('workspace') || '/' || path, '[*?\[]', '[\0]', 'g')
    END AS path
FROM entries;

SET VARIABLE paths = (
    SELECT map(list("table"), list(paths))
    FROM (SELECT "table", list(path ORDER BY file_index) AS paths FROM stored.files GROUP BY ALL)
);

-- A table with no files reads a stand-in, none of whose rows survive the join with stored.files.
CREATE MACRO paths_of(name) AS coalesce(getvariable('paths')[name], getvariable('paths')['splits']);
