-- One row per cue, gold and predicted label of a model.
CREATE TABLE blank.reliance_tests (
    cue VARCHAR, gold VARCHAR, predicted VARCHAR, n_with BIGINT, k_with BIGINT,
    n_without BIGINT, k_without BIGINT, p_value DOUBLE, p_adjusted DOUBLE, design_effect DOUBLE
);
