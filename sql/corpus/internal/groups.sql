-- One row per record, with its group. A result of version 0.1 has none stored, and goes by premise.
SELECT corpus, split, pair, group_id FROM stored.groups
UNION ALL
SELECT corpus, split, pair, (hash(premise) >> 1)::BIGINT
FROM stored.pairs
SEMI JOIN (FROM stored.outdated WHERE 'groups' NOT IN tables) USING (corpus, split)
