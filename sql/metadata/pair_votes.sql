-- One row per pair that has annotators' votes. `agreement` is the share of its pairs of votes that
-- agree, and it is `unanimous` if two or more votes are all for its gold label.
SELECT corpus, split, pair, votes, len(votes) AS n_votes, n_agreeing, agreement, unanimous
FROM stored.votes
