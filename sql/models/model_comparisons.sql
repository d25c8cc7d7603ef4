-- One row per two models, in both orders, and measure, over the n examples that both answered.
-- Accuracies are compared by McNemar's exact test, and correlations by Williams's t. Where a test
-- that respects groups gives a larger p-value, that one stands. p_adjusted is Holm's, over the
-- split's pairs of models for that measure, with those that involve a baseline corrected apart.
SELECT
    corpus, split, first AS model, second AS other, measure, n, only_first AS only_model,
    only_second AS only_other, difference, p_value, p_adjusted
FROM stored.paired_tests
ORDER BY corpus, split, model, other, measure
