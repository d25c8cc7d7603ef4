-- One row per model, subset, cue and label: cue_stats, with the predicted label in place of the gold.
-- A place is one model's answers on one subset. Counting by its number takes far less memory.
WITH places AS MATERIALIZED (
    SELECT corpus, split, m.model, subset, top, row_number() OVER (ORDER BY corpus, split, m.model, subset) AS place
    FROM (SELECT DISTINCT corpus, split, model FROM stored.model_counts) AS m
    JOIN stored.subsets USING (corpus, split)
),

outcomes AS (
    SELECT corpus, split, pair, s.place, g.group_id, p.predicted AS label
    FROM stored.predictions AS p
    JOIN places AS s USING (corpus, split, model)
    JOIN stored.ranking AS r USING (corpus, split, pair)
    JOIN stored.groups AS g USING (corpus, split, pair)
    WHERE p.predicted <> unparsed() AND (s.top IS NULL OR r.rank <= s.top)
),

-- One row for each group and each cue that fires in it. A NULL cue or label stands for any.
counted AS MATERIALIZED (
    SELECT place, group_id, cue, label, count(*) AS k
    FROM (
        SELECT *, NULL AS cue FROM outcomes
        UNION ALL
        SELECT o.*, h.cue FROM outcomes AS o JOIN stored.cue_hits AS h USING (corpus, split, pair)
    )
    GROUP BY GROUPING SETS ((place, group_id, cue, label), (place, group_id, cue))
),

histogram AS (
    SELECT
        place, c.cue, l.label,
        everyone.k AS n, c.k AS n_cue, l.k AS n_label, coalesce(b.k, 0) AS n_both, count(*) AS groups
    FROM (FROM counted WHERE cue IS NULL AND label IS NULL) AS everyone
    JOIN (FROM counted WHERE label IS NULL) AS c USING (place, group_id)
    JOIN (FROM counted WHERE cue IS NULL) AS l USING (place, group_id)
    LEFT JOIN (SELECT place AS there, group_id AS same, cue, label, k FROM counted) AS b
        ON b.there = place AND b.same = group_id
        AND b.cue IS NOT DISTINCT FROM c.cue AND b.label IS NOT DISTINCT FROM l.label
    GROUP BY ALL
),

-- The rows that stored.group_cells has for the gold labels.
cells AS MATERIALIZED (
    SELECT corpus, split, model, subset, h.* EXCLUDE (place) FROM histogram AS h JOIN places USING (place)
),

rates AS (FROM internal.model_conditionals)

SELECT * EXCLUDE (design_effect)
FROM with_intervals(rates, cells)
ORDER BY corpus, split, model, n DESC, subset, cue, label
