-- `stored` has the workspace's Parquet tables, with the corpus, split and model that a manifest gives
-- each file. `blank` has their columns, from sql/tables. Both are the workspace's format and not an
-- interface, and nor is `internal`: query the views.

CREATE SCHEMA blank;
CREATE SCHEMA stored;
CREATE SCHEMA internal;

-- The splits that version 0.1 wrote, with the tables that they have. sql/fallbacks gives the others.
CREATE TABLE stored.outdated (corpus VARCHAR, split VARCHAR, tables VARCHAR[]);
