-- One row per labelled pair and source: log2 p(label | source) - log2 p(label).
FROM (
    SELECT
        corpus, split, pair,
        unnest(['hypothesis', 'premise', 'overlap', 'cues', 'pair']) AS source,
        unnest([from_hypothesis, from_premise, from_overlap, from_cues, from_pair]) AS pvi
    FROM stored.information
)
-- Single texts and items lack some of the sources.
SEMI JOIN stored.bits USING (corpus, split, source)
