-- One row per spelling of a label in the corpus's files.
CREATE TABLE blank.label_map (raw_label VARCHAR, label VARCHAR);
