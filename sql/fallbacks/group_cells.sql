-- The rows of stored.group_cells for a result of version 0.1, which lacks them.
WITH outcomes AS (
    SELECT corpus, split, NULL::VARCHAR AS model, s.subset, pair, g.group_id, r.label::VARCHAR AS label
    FROM stored.ranking AS r
    SEMI JOIN (FROM stored.outdated WHERE 'group_cells' NOT IN tables) USING (corpus, split)
    JOIN internal.groups AS g USING (corpus, split, pair)
    JOIN stored.subsets AS s USING (corpus, split)
    WHERE s.top IS NULL OR r.rank <= s.top
),

hits AS (FROM stored.cue_hits)

FROM count_group_cells(outcomes, hits)
