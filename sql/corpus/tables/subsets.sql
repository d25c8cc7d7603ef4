-- One row per subset of the overlap ranking.
CREATE TABLE blank.subsets (
    subset VARCHAR, top BIGINT, n BIGINT, lowest_overlap DOUBLE, n_tied BIGINT, n_tied_inside BIGINT
);
