-- One row per model and example. `answer` is a label, a score, or the letters of the options that
-- share the pick. `credit` runs from 0 to 1, and is NULL where there is no gold answer to judge by.
SELECT corpus, split, model, example, answer, credit::DOUBLE AS credit, status, reported_credit
FROM stored.answers
