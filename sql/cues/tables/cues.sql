-- One row per cue.
CREATE TABLE blank.cues (
    cue VARCHAR, origin VARCHAR, definition VARCHAR, unavailable_because VARCHAR,
    stated_label VARCHAR, stated_direction VARCHAR, compares_sides BOOLEAN
);
