-- One row per model and part. `chance` is a random guess's accuracy, where examples have options.
SELECT
    corpus, split, a.model, part, count(*) AS n, total(a.credit) AS n_correct, n_correct / count(*) AS accuracy,
    round(avg(e.chance), 12) AS chance
FROM stored.answers AS a
JOIN stored.parts USING (corpus, split, example)
JOIN stored.examples AS e USING (corpus, split, example)
WHERE a.credit IS NOT NULL
GROUP BY corpus, split, a.model, part
ORDER BY corpus, split, model, part
