-- One row per two models, in both orders, and measure, over the n pairs that both predicted.
-- Accuracies are compared by McNemar's exact test, and correlations by Williams's t. Where a test
-- that respects groups gives a larger p-value, that one stands.
SELECT
    corpus, split, first AS model, second AS other, measure, n, only_first AS only_model,
    only_second AS only_other, difference, p_value
FROM stored.paired_tests
ORDER BY corpus, split, model, other, measure
