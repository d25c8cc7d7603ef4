-- One row per model and cue, in splits with votes: model_shortcuts on the pairs whose annotators
-- all agreed. `follows` is NULL where the model does not follow the cue on all pairs, or too few
-- are unanimous.
SELECT
    corpus, split, model, cue, t.n_unanimous AS n, t.k_unanimous AS k,
    s.n - t.n_unanimous AS n_other,
    s.k - t.k_unanimous AS k_other,
    CASE WHEN s.follows THEN t.stands_unanimous END AS follows
FROM model_shortcuts AS s
JOIN stored.shortcut_tests AS t USING (corpus, split, model, cue)
WHERE t.n_unanimous IS NOT NULL
ORDER BY corpus, split, model, cue
