-- One row per item with options. They are the n_options rows of `pairs` from first_pair on.
-- `answer` is the right one's position from 0, or NULL unless exactly one is right.
SELECT
    corpus, split, example AS item, p.pair_id AS item_id, n_pairs AS n_options,
    CASE WHEN n_right = 1 THEN keys[1] END AS answer, n_right, repeats, pair AS first_pair
FROM stored.examples
JOIN stored.pairs AS p USING (corpus, split, pair)
WHERE repeats IS NOT NULL
