-- One row per pair, kind and other split that has it: the same_pair, the pair swapped round, a
-- near_duplicate, or its premise or hypothesis on either side. other_pair is the first such pair.
SELECT corpus, split, pair, kind, other_split, other_pair FROM stored.leakage
