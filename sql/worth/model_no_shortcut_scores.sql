-- One row per model: its accuracy on the examples of `no_shortcut`, beside that on all.
SELECT
    corpus, split, model,
    count(s.example) AS n,
    total(credit * (s.example IS NOT NULL)::TINYINT) AS n_correct,
    ratio(n_correct, count(s.example)) AS accuracy,
    count(*) AS n_all,
    total(credit) / count(*) AS accuracy_all
FROM stored.answers
LEFT JOIN no_shortcut AS s USING (corpus, split, example)
WHERE credit IS NOT NULL
GROUP BY corpus, split, model
ORDER BY corpus, split, model
