-- One row per part and other part, or any other where that is NULL: k of the part's n examples are there too.
CREATE TABLE blank.part_overlaps (part VARCHAR, other_part VARCHAR, k BIGINT, n BIGINT);
