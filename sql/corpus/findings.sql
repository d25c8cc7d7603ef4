-- One row per finding, in order. Those of many models are here too, though the page has one for all.
SELECT corpus, split, rank, kind, cue, model, text FROM internal.findings ORDER BY corpus, rank
