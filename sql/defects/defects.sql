-- One row per example and kind of defect. The first of several copies is no duplicate, and is the
-- `other_example` of the later ones. A conflicting_duplicate is a duplicate too.
SELECT corpus, split, example, kind, other_example FROM stored.defects
