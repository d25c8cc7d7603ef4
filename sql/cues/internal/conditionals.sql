-- One row per subset, cue and label: for the gold labels where model is NULL, else for that
-- model's predicted labels. An unavailable cue keeps its rows, with NULL counts.
WITH counts AS (
    SELECT corpus, split, model, subset, cue, label, sum(n)::BIGINT AS n
    FROM (
        SELECT corpus, split, model, subset, cue, gold AS label, n FROM stored.counts
        UNION ALL
        SELECT corpus, split, model, subset, cue, predicted, n FROM stored.model_counts
        WHERE predicted <> unparsed()
    )
    GROUP BY ALL
),

label_sets AS (
    SELECT corpus, split, model, label FROM stored.labels
    UNION ALL
    SELECT corpus, split, model, label FROM internal.model_labels WHERE label <> unparsed()
),

cells AS (
    SELECT
        l.corpus, l.split, l.model, s.subset, c.cue, l.label,
        coalesce(everyone.n, 0) AS n_label,
        CASE WHEN c.unavailable_because IS NULL THEN coalesce(with_cue.n, 0) END AS n_both
    FROM label_sets AS l
    JOIN stored.subsets AS s USING (corpus, split)
    JOIN stored.cues AS c USING (corpus, split)
    LEFT JOIN counts AS everyone
        ON everyone.corpus = l.corpus AND everyone.split = l.split
        AND everyone.model IS NOT DISTINCT FROM l.model
        AND everyone.subset = s.subset AND everyone.label = l.label AND everyone.cue IS NULL
    LEFT JOIN counts AS with_cue
        ON with_cue.corpus = l.corpus AND with_cue.split = l.split
        AND with_cue.model IS NOT DISTINCT FROM l.model
        AND with_cue.subset = s.subset AND with_cue.label = l.label AND with_cue.cue = c.cue
),

totals AS (
    SELECT
        corpus, split, model, subset, cue, label,
        (sum(n_label) OVER labels)::BIGINT AS n,
        (sum(n_both) OVER labels)::BIGINT AS n_cue,
        n_label,
        n_both
    FROM cells
    WINDOW labels AS (PARTITION BY corpus, split, model, subset, cue)
)

SELECT
    *,
    ratio(n_both, n_cue) AS p_label_given_cue,
    ratio(n_both, n_label) AS p_cue_given_label,
    ratio(n_label, n) AS base_rate,
    ratio(p_label_given_cue, base_rate) AS lift
FROM totals
