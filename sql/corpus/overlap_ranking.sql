-- One row per labelled pair. Ties rank in file order; a pair with no overlap rate has no rank.
SELECT corpus, split, pair, overlap, rank, label FROM stored.ranking
