-- One row per two parts that share examples, in both orders: `k` of the first's `n` are in the other too.
SELECT corpus, split, part, other_part, k, n, k / n AS share FROM stored.part_overlaps WHERE other_part IS NOT NULL
