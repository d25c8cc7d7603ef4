-- One row per model and pair. `confidence` is the probability of the predicted label.
SELECT
    corpus, split, model, pair, predicted, predicted_score, confidence,
    map(probability_labels, probabilities) AS probabilities
FROM stored.predictions
