-- Pairs by subset, cue and gold label. A NULL cue counts all pairs, and rows of equal keys add up.
CREATE TABLE blank.counts (subset VARCHAR, cue VARCHAR, gold VARCHAR, n BIGINT);
