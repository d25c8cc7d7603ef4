-- One row per two models, in both orders, and measure.
CREATE TABLE blank.paired_tests (
    first VARCHAR, second VARCHAR, measure VARCHAR, n BIGINT, only_first BIGINT,
    only_second BIGINT, difference DOUBLE, p_value DOUBLE, p_adjusted DOUBLE
);
