-- One row per split: how many cues are tested together with its own. The training split's have
-- alpha() to themselves, and those of all the other labelled splits share it.
SELECT
    corpus, split,
    (sum(n_cues * labelled::INT) OVER (PARTITION BY corpus, is_training))::BIGINT AS n_tests
FROM (SELECT corpus, split, count(*) FILTER (unavailable_because IS NULL) AS n_cues FROM stored.cues GROUP BY ALL)
JOIN (SELECT corpus, split, max(n) > 0 AS labelled FROM stored.subsets GROUP BY ALL) USING (corpus, split)
JOIN stored.splits USING (corpus, split)
