-- One row per split. Cues are discovered, and baselines fitted, on the training split.
SELECT corpus, split, is_training, language FROM stored.splits
