-- One row per example, kind and other split that has it: the same_pair, the pair swapped round, a
-- near_duplicate, or its premise or hypothesis on either side. other_example is the first such one.
SELECT corpus, split, pair, kind, other_split, other_pair, example, other_example FROM stored.leakage
ORDER BY corpus, split, example, other_split, kind
