-- One row for each of the contradictions that share the most words.
SELECT corpus, split, rank, overlap, premise, hypothesis
FROM overlap_ranking AS r
JOIN pairs USING (corpus, split, pair)
WHERE r.label = 'contradiction'
ORDER BY overlap DESC, corpus, split, rank
LIMIT 20
