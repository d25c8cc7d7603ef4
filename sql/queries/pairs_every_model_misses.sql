-- One row per pair that all of your models get wrong: the first place to look for a wrong label.
SELECT corpus, split, pair, premise, hypothesis, label, mode(predicted ORDER BY model) AS models_say
FROM predictions
JOIN pairs USING (corpus, split, pair)
JOIN models USING (corpus, split, model)
WHERE origin <> 'baseline'
GROUP BY ALL
HAVING bool_and(predicted <> label)
ORDER BY avg(confidence) DESC, corpus, split, pair
LIMIT 20
