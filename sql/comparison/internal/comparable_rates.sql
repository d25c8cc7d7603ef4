-- The rows of cue_stats, and of n-grams that are cues elsewhere, with what makes two cues the same.
SELECT
    corpus, split, subset, cue, label, n, n_cue, n_label, n_both, p_label_given_cue, base_rate,
    n_effective,
    CASE c.origin WHEN 'discovered' THEN '' ELSE c.definition END AS definition
FROM internal.cue_rates
JOIN stored.cues AS c USING (corpus, split, cue)
UNION ALL
-- An n-gram that became a cue in one corpus is looked up in the others.
SELECT
    corpus, split, 'all', cue, label, s.n, n_cue, s.n_label, n_both, p_label_given_cue,
    base_rate, n_effective, ''
FROM discovered_cues
SEMI JOIN (SELECT split_part(cue, ':', 1) AS side, cue[strpos(cue, ':') + 1:] AS ngram
    FROM stored.cues WHERE origin = 'discovered') USING (side, ngram)
ANTI JOIN stored.cues USING (corpus, split, cue)
JOIN (FROM label_shares WHERE subset = 'all') AS s USING (corpus, split, label)
