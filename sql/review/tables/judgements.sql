-- One row per labelled pair that a joined model gave probabilities for: the likeliest label and the
-- gold label's probability, after calibration. `loss` is the model's mean of -ln(p_label).
CREATE TABLE blank.judgements (pair BIGINT, suggested VARCHAR, p_label DOUBLE, loss DOUBLE);
