-- One row per labelled pair and cue that fires on it although the cue's claim is false of it.
SELECT corpus, split, pair, cue, h.evidence, r.label
FROM stored.cue_hits AS h
JOIN cues AS c USING (corpus, split, cue)
JOIN stored.ranking AS r USING (corpus, split, pair)
WHERE NOT claim_holds(r.label, c.target_label, c.direction)
