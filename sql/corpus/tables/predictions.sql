-- One row per pair that a model answered.
CREATE TABLE blank.predictions (
    pair BIGINT, predicted VARCHAR, predicted_score DOUBLE, confidence DOUBLE,
    probability_labels VARCHAR[], probabilities DOUBLE[]
);
