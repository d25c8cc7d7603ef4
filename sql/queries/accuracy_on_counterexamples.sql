-- One row per model and paper's cue: its accuracy overall, and where the cue misleads.
SELECT corpus, split, model, cue, accuracy, n_counter, accuracy_counter
FROM model_cue_accuracy
JOIN model_scores USING (corpus, split, model)
JOIN cues USING (corpus, split, cue)
WHERE origin = 'paper'
ORDER BY corpus, split, cue, accuracy DESC, model
