-- One row per record, unlabelled ones included.
SELECT
    corpus, split, p.pair, p.pair_id, p.premise, p.hypothesis, m.label, p.score,
    p.metadata::JSON AS metadata
FROM stored.pairs AS p
JOIN stored.label_map AS m USING (corpus, split, raw_label)
