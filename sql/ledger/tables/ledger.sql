-- One row: what became of the examples that were read.
CREATE TABLE blank.ledger (
    rows_read BIGINT, skipped BIGINT, kept BIGINT, labelled BIGINT, unlabelled BIGINT,
    empty BIGINT, duplicated BIGINT, conflicting BIGINT, shared BIGINT
);
