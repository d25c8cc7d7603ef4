-- One row per model, cue, gold and predicted label. Among pairs of that gold label, the model gave
-- that prediction for k_with of the n_with that have the cue, and k_without of the n_without that
-- lack it. The p-value is the larger of Fisher's exact one and one that respects groups, and
-- p_adjusted is Holm's, over the model's rows in the split.
SELECT
    corpus, split, model, cue, gold, predicted, n_with, k_with, n_without, k_without,
    ratio(k_with, n_with) - ratio(k_without, n_without) AS difference,
    newcombe_low(k_with, n_with, k_without, n_without, effect := design_effect) AS difference_low,
    newcombe_high(k_with, n_with, k_without, n_without, effect := design_effect) AS difference_high,
    p_value, p_adjusted
FROM stored.reliance_tests
ORDER BY corpus, split, model, cue, gold, predicted
