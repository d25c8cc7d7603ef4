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
),

sizes AS (
    SELECT corpus, split, count(*) FILTER (n_right > 0) AS n_items FROM stored.items GROUP BY ALL
)

SELECT
    corpus, split, m.model, coalesce(s.n, 0) AS n, s.k AS n_correct, s.k / s.n AS accuracy, s.chance,
    wilson_low(s.k / s.design_effect, s.n / s.design_effect) AS accuracy_low,
    wilson_high(s.k / s.design_effect, s.n / s.design_effect) AS accuracy_high,
    s.p_value, ratio(s.n, n_items) AS coverage,
    accuracy_in_order, accuracy_swapped, n_flips, flip_rate, n_first_twice, n_last_twice
FROM stored.models AS m
JOIN sizes USING (corpus, split)
LEFT JOIN stored.item_scores AS s USING (corpus, split, model)
LEFT JOIN judged USING (corpus, split, model)
ORDER BY corpus, split, model
