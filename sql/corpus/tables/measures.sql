-- One row per record, where measures were asked for.
CREATE TABLE blank.measures (pair BIGINT, lexical_distance DOUBLE, syntactic_distance DOUBLE);
