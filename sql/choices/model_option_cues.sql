-- One row per model and cue: its accuracy where the cue's option is right, and where it is wrong.
-- `pull` is how much more often than by chance it would pick that option if the cue were right by chance.
SELECT
    corpus, split, model, cue,
    n_right, k_right AS n_correct_right, ratio(k_right, n_right) AS accuracy_right,
    n_wrong, k_wrong AS n_correct_wrong, ratio(k_wrong, n_wrong) AS accuracy_wrong,
    n_picked, pull, p_adjusted, p_adjusted <= alpha() AS significant
FROM stored.option_pulls
ORDER BY corpus, split, model, cue
