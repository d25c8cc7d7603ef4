-- The rows of model_reliance that are errors in the cue's own direction: the cue's claim is false
-- of the gold label and true of the prediction. `significant` ones are more common with the cue.
SELECT
    r.*,
    coalesce(r.difference > 0 AND r.p_adjusted <= alpha() AND r.n_with >= few_pairs(), false)
        AS significant
FROM model_reliance AS r
JOIN cues AS c USING (corpus, split, cue)
WHERE NOT claim_holds(r.gold, c.target_label, c.direction)
    AND claim_holds(r.predicted, c.target_label, c.direction)
ORDER BY corpus, split, model, cue, gold, predicted
