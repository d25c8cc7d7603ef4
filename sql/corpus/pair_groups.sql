-- One row per record: the group of rows that it belongs with, and that group's fold.
SELECT corpus, split, pair, group_id, fold FROM stored.groups
