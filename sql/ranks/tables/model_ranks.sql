-- One row per subset and model of the user's.
CREATE TABLE blank.model_ranks (
    subset VARCHAR, ranked VARCHAR, n BIGINT, accuracy DOUBLE, rank BIGINT, best_rank BIGINT, worst_rank BIGINT
);
