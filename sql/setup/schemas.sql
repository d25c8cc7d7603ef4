-- `stored` has the workspace's Parquet tables, with the corpus, split and model that a manifest gives
-- each file. `blank` has their columns, from each tables/ folder. Both are the workspace's format and not an
-- interface, and nor is `internal`: query the views.

CREATE SCHEMA blank;
CREATE SCHEMA stored;
CREATE SCHEMA internal;

-- DuckDB 2.0 can underestimate the most rows that a join with an empty table gives, and then drops a LIMIT.
SET disabled_optimizers = 'statistics_propagation';
