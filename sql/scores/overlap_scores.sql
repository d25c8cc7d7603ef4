-- One row per split that has scores: how the overlap rate correlates with them.
SELECT * EXCLUDE (model) FROM internal.correlations WHERE model IS NULL ORDER BY corpus, split
