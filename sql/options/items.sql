-- One row per item with options. They are the n_options rows of `pairs` from first_pair on.
-- `answer` is the right one's position from 0, or NULL unless exactly one is right.
SELECT corpus, split, item, item_id, n_options, answer, n_right, repeats, first_pair
FROM stored.items
