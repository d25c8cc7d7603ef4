-- One row per subset, cue, label and other split, of any corpus: P(label | cue) here minus there.
-- The Newcombe interval treats the two as independent, so it is wide where they share pairs.
-- A name that the two define differently has no row.
WITH rates AS (
    SELECT
        corpus, split, subset, cue, label, n_cue, n_both, p_label_given_cue, base_rate,
        CASE c.origin WHEN 'discovered' THEN '' ELSE c.definition END AS definition
    FROM cue_stats
    JOIN stored.cues AS c USING (corpus, split, cue)
    UNION ALL
    -- An n-gram that became a cue in one corpus is looked up in the others.
    SELECT corpus, split, 'all', cue, label, n_cue, n_both, p_label_given_cue, base_rate, ''
    FROM discovered_cues
    SEMI JOIN (SELECT split_part(cue, ':', 1) AS side, cue[strpos(cue, ':') + 1:] AS ngram
        FROM stored.cues WHERE origin = 'discovered') USING (side, ngram)
    ANTI JOIN stored.cues USING (corpus, split, cue)
)

SELECT
    a.corpus, a.split, b.corpus AS other_corpus, b.split AS other_split, subset, cue, label,
    a.n_cue, a.n_both, a.p_label_given_cue, a.base_rate,
    b.n_cue AS other_n_cue,
    b.n_both AS other_n_both,
    b.p_label_given_cue AS other_p_label_given_cue,
    b.base_rate AS other_base_rate,
    a.p_label_given_cue - b.p_label_given_cue AS difference,
    newcombe_low(a.n_both, a.n_cue, b.n_both, b.n_cue) AS difference_low,
    newcombe_high(a.n_both, a.n_cue, b.n_both, b.n_cue) AS difference_high
FROM rates AS a
JOIN rates AS b USING (subset, cue, label, definition)
WHERE a.corpus <> b.corpus OR a.split <> b.split
ORDER BY a.corpus, a.split, other_corpus, other_split, subset, cue, label
