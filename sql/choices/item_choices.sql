-- One row per model, item and order of the options. `choice` is a position in the corpus's own order,
-- from 0, or NULL for a tie or an unparsed answer. `credit` is 1 if right; options that tie share it.
SELECT corpus, split, model, item, swapped, choice, credit FROM stored.item_choices
