-- One row per source: the bits of the label that a calibrated linear model gets from it on held-out
-- pairs, with a 95% interval. A stronger model may get more, but never more than label_entropy.
SELECT corpus, split, source, bits, bits_low, bits_high, label_entropy
FROM stored.bits
ORDER BY corpus, split, source
