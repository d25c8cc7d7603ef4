-- One row per pair that every model gets wrong: the first place to look for a wrong gold label.
SELECT corpus, split, pair, premise, hypothesis, label, mode(predicted ORDER BY model) AS models_say
FROM predictions
JOIN pairs USING (corpus, split, pair)
WHERE model <> 'majority'
GROUP BY ALL
HAVING bool_and(predicted <> label)
ORDER BY avg(confidence) DESC, corpus, split, pair
LIMIT 20
