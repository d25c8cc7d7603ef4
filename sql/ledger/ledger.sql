-- One row per split: what became of the examples that were read.
SELECT
    corpus, split, rows_read, skipped, kept, labelled, unlabelled, empty, duplicated, conflicting,
    shared
FROM stored.ledger
