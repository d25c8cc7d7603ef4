-- One row per two cues: how often they fire on the same pair.
SELECT corpus, split, a.cue, b.cue AS other, count(*) AS n_together
FROM cue_hits AS a
JOIN cue_hits AS b USING (corpus, split, pair)
WHERE a.cue < b.cue
GROUP BY ALL
ORDER BY n_together DESC, corpus, split, a.cue, other
LIMIT 30
