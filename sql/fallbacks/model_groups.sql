-- The rows of stored.model_groups for a result of version 0.1, which lacks them.
SELECT corpus, split, model, n, n_correct, count(*) AS groups
FROM (
    SELECT corpus, split, model, group_id, count(*) AS n, count(*) FILTER (correct) AS n_correct
    FROM internal.marked
    SEMI JOIN (FROM stored.outdated WHERE 'model_groups' NOT IN tables) USING (corpus, split)
    JOIN internal.groups USING (corpus, split, pair)
    GROUP BY ALL
)
GROUP BY ALL
