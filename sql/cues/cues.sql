-- One row per cue. One that states no claim points to its label of highest lift in the training split.
WITH best AS (
    SELECT corpus, cue, first(label ORDER BY lift DESC, label) AS label
    FROM internal.conditionals
    JOIN stored.splits USING (corpus, split)
    WHERE is_training AND subset = 'all' AND lift IS NOT NULL
    GROUP BY ALL
)

SELECT
    corpus, c.split, cue, c.origin, c.definition,
    c.unavailable_because IS NULL AS available,
    coalesce(c.stated_label, best.label) AS target_label,
    coalesce(c.stated_direction, 'to') AS direction,
    c.compares_sides,
    c.unavailable_because
FROM stored.cues AS c
LEFT JOIN best USING (corpus, cue)
ORDER BY corpus, split, cue
