-- One row per line of the report's first screen, in order.
SELECT corpus, split, rank, kind, cue, model, text FROM internal.findings ORDER BY corpus, rank
