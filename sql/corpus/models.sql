-- One row per model: where it came from (joined, study or baseline) and how it was matched to pairs.
SELECT corpus, split, model, origin, matched, family FROM stored.models ORDER BY corpus, split, model
