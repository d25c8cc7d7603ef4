-- One row per model, subset, cue and label: cue_stats, with the predicted label in place of the gold.
WITH outcomes AS (
    SELECT corpus, split, p.model, s.subset, pair, g.group_id, p.predicted AS label
    FROM stored.predictions AS p
    JOIN stored.ranking AS r USING (corpus, split, pair)
    JOIN stored.groups AS g USING (corpus, split, pair)
    JOIN stored.subsets AS s USING (corpus, split)
    SEMI JOIN stored.model_counts AS c ON (c.corpus, c.split, c.model) = (p.corpus, p.split, p.model)
    WHERE p.predicted <> unparsed() AND (s.top IS NULL OR r.rank <= s.top)
),

hits AS (FROM stored.cue_hits),

cells AS (FROM count_group_cells(outcomes, hits)),

rates AS (FROM internal.model_conditionals)

SELECT * EXCLUDE (design_effect)
FROM with_intervals(rates, cells)
ORDER BY corpus, split, model, n DESC, subset, cue, label
