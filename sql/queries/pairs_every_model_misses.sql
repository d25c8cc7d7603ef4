-- One row per example that all of your models get wrong: the first place to look for a wrong label.
WITH missed AS (
    SELECT corpus, split, example, mode(answer ORDER BY model) AS models_say
    FROM answers
    JOIN models USING (corpus, split, model)
    WHERE origin <> 'baseline'
    GROUP BY ALL
    HAVING max(credit) = 0
),

sure AS (
    SELECT corpus, split, pair, avg(confidence) AS confidence
    FROM predictions
    JOIN models USING (corpus, split, model)
    WHERE origin <> 'baseline'
    GROUP BY ALL
)

SELECT corpus, split, pair, premise, hypothesis, gold AS label, models_say
FROM missed
JOIN examples USING (corpus, split, example)
JOIN pairs USING (corpus, split, pair)
LEFT JOIN sure USING (corpus, split, pair)
ORDER BY confidence DESC, corpus, split, pair
LIMIT 20
