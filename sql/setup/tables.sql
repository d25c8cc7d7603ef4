-- The Parquet tables of a workspace, as stages write them. A manifest gives each file's corpus,
-- split and model. These are the workspace format, not an interface: query the views.

CREATE SCHEMA blank;
CREATE SCHEMA stored;
CREATE SCHEMA internal;

CREATE TABLE blank.splits (is_training BOOLEAN, language VARCHAR, smoothing DOUBLE);
CREATE TABLE blank.labels (label VARCHAR, position BIGINT);
CREATE TABLE blank.label_map (raw_label VARCHAR, label VARCHAR);
CREATE TABLE blank.pairs (
    pair BIGINT, pair_id VARCHAR, premise VARCHAR, hypothesis VARCHAR, raw_label VARCHAR,
    score DOUBLE, metadata VARCHAR
);
CREATE TABLE blank.ledger (
    rows_read BIGINT, skipped BIGINT, kept BIGINT, labelled BIGINT, unlabelled BIGINT,
    empty BIGINT, duplicated BIGINT, conflicting BIGINT, shared BIGINT
);
CREATE TABLE blank.features (
    pair BIGINT, overlap DOUBLE, premise_length BIGINT, hypothesis_length BIGINT
);
CREATE TABLE blank.measures (pair BIGINT, lexical_distance DOUBLE, syntactic_distance DOUBLE);
CREATE TABLE blank.ranking (pair BIGINT, label VARCHAR, overlap DOUBLE, rank BIGINT);
CREATE TABLE blank.subsets (
    subset VARCHAR, top BIGINT, n BIGINT, lowest_overlap DOUBLE, n_tied BIGINT, n_tied_inside BIGINT
);
CREATE TABLE blank.cues (
    cue VARCHAR, origin VARCHAR, definition VARCHAR, unavailable_because VARCHAR,
    stated_label VARCHAR, stated_direction VARCHAR, compares_sides BOOLEAN
);
CREATE TABLE blank.cue_hits (pair BIGINT, cue VARCHAR, evidence VARCHAR);
-- In both tables of counts, a NULL cue counts all pairs, and rows of equal keys add up.
CREATE TABLE blank.counts (subset VARCHAR, cue VARCHAR, gold VARCHAR, n BIGINT);
CREATE TABLE blank.model_counts (
    subset VARCHAR, cue VARCHAR, gold VARCHAR, predicted VARCHAR, n BIGINT
);
-- `by_label` is in the order of labels.position.
CREATE TABLE blank.ngrams (side VARCHAR, ngram VARCHAR, n_cue BIGINT, by_label BIGINT[]);
CREATE TABLE blank.ngram_tests (
    label VARCHAR, n_cue BIGINT, n_both BIGINT, z DOUBLE, p_value DOUBLE, p_adjusted DOUBLE
);
CREATE TABLE blank.models (origin VARCHAR, matched VARCHAR);
CREATE TABLE blank.predictions (
    pair BIGINT, predicted VARCHAR, predicted_score DOUBLE, confidence DOUBLE,
    probability_labels VARCHAR[], probabilities DOUBLE[]
);
CREATE TABLE blank.reliance_tests (
    cue VARCHAR, gold VARCHAR, predicted VARCHAR, n_with BIGINT, k_with BIGINT,
    n_without BIGINT, k_without BIGINT, p_value DOUBLE, p_adjusted DOUBLE
);
CREATE TABLE blank.paired_tests (
    first VARCHAR, second VARCHAR, measure VARCHAR, n BIGINT, only_first BIGINT,
    only_second BIGINT, difference DOUBLE, p_value DOUBLE
);
