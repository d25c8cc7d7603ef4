-- One row per labelled example, under its first pair: as judgements, by our own held-out model.
CREATE TABLE blank.own_judgements (pair BIGINT, suggested VARCHAR, p_label DOUBLE);
