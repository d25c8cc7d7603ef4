-- One row per two cues, in both orders: of the pairs with either, the share that has both.
CREATE TABLE blank.cue_overlaps (cue VARCHAR, other VARCHAR, share DOUBLE);
