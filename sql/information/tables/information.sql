-- One row per labelled pair: its pointwise information from each source, in bits; and the likeliest
-- label and the gold label's probability, under all the held-out models together.
CREATE TABLE blank.information (
    pair BIGINT, from_hypothesis DOUBLE, from_premise DOUBLE, from_overlap DOUBLE, from_cues DOUBLE,
    from_pair DOUBLE, suggested VARCHAR, p_label DOUBLE
);
