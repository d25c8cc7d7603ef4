-- One row per model, over the items that have a right option. A judge that saw both orders gets their
-- mean. A flip is a choice that changes with the order; n_first_twice of them go to the first shown.
WITH orders AS (
    SELECT
        corpus, split, model, item,
        any_value(choice) FILTER (NOT swapped) AS one, any_value(choice) FILTER (swapped) AS other,
        any_value(credit) FILTER (NOT swapped) AS in_order, any_value(credit) FILTER (swapped) AS reversed
    FROM stored.item_choices
    WHERE (corpus, split, model) IN (SELECT corpus, split, model FROM stored.item_choices WHERE swapped)
    GROUP BY ALL
),

judged AS (
    SELECT
        corpus, split, model, avg(in_order) AS accuracy_in_order, avg(reversed) AS accuracy_swapped,
        count(*) FILTER (one <> other) AS n_flips,
        ratio(n_flips, count(one + other)) AS flip_rate,
        count(*) FILTER (one = 0 AND other = n_options - 1) AS n_first_twice,
        count(*) FILTER (one = n_options - 1 AND other = 0) AS n_last_twice
    FROM orders
    JOIN items USING (corpus, split, item)
    GROUP BY corpus, split, model
)

SELECT
    corpus, split, model, n, n_correct::DOUBLE AS n_correct, accuracy, chance, accuracy_low,
    accuracy_high, s.p_value, coverage,
    accuracy_in_order, accuracy_swapped, n_flips, flip_rate, n_first_twice, n_last_twice
FROM model_scores
SEMI JOIN stored.item_choices USING (corpus, split, model)
LEFT JOIN stored.item_scores AS s USING (corpus, split, model)
LEFT JOIN judged USING (corpus, split, model)
ORDER BY corpus, split, model
