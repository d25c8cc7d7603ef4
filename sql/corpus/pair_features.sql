-- One row per record: its overlap rate, its lengths in tokens, and any measures that were asked for.
SELECT
    corpus, split, pair, f.overlap, f.premise_length, f.hypothesis_length, m.lexical_distance,
    m.syntactic_distance
FROM stored.features AS f
LEFT JOIN stored.measures AS m USING (corpus, split, pair)
