-- One row per subset (all, no_shortcut, no_suspect) and model. `best_rank` is one more than the number
-- of models significantly ahead of it, and `worst_rank` the number of models less those significantly behind.
SELECT corpus, split, subset, ranked AS model, n, accuracy, rank, best_rank, worst_rank
FROM stored.model_ranks
ORDER BY corpus, split, subset, rank, model
