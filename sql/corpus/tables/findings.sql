-- One row per finding of a corpus, whichever split it is `about`.
CREATE TABLE blank.findings (
    rank BIGINT, about VARCHAR, kind VARCHAR, subject VARCHAR, badge VARCHAR, sentence VARCHAR,
    text VARCHAR, strong BOOLEAN, cue VARCHAR, of_model VARCHAR, gold VARCHAR, predicted VARCHAR,
    folded BOOLEAN
);
