-- One row per subset: its size, and how many pairs tie with its last one, in all and inside it.
SELECT corpus, split, subset, n, lowest_overlap, n_tied, n_tied_inside FROM stored.subsets
