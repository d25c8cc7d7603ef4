-- One row per model and cue: accuracy where the cue's claim holds, and on its counterexamples.
WITH cells AS (
    SELECT
        corpus, split, model, cue, r.n_with, r.k_with,
        claim_holds(r.gold, c.target_label, c.direction) AS holds
    FROM stored.reliance_tests AS r
    JOIN cues AS c USING (corpus, split, cue)
    WHERE r.gold = r.predicted
)

SELECT
    corpus, split, model, cue,
    (sum(n_with) FILTER (holds))::BIGINT AS n_holds,
    (sum(k_with) FILTER (holds))::BIGINT AS k_holds,
    ratio(k_holds, n_holds) AS accuracy_holds,
    (sum(n_with) FILTER (NOT holds))::BIGINT AS n_counter,
    (sum(k_with) FILTER (NOT holds))::BIGINT AS k_counter,
    ratio(k_counter, n_counter) AS accuracy_counter
FROM cells
GROUP BY corpus, split, model, cue
ORDER BY corpus, split, model, cue
