-- One row per source.
CREATE TABLE blank.bits (
    source VARCHAR, bits DOUBLE, bits_low DOUBLE, bits_high DOUBLE, label_entropy DOUBLE
);
