-- One row for each of a label's five hypothesis n-grams of highest PMI.
SELECT corpus, split, label, ngram, n_cue, p_label_given_cue, pmi, significant
FROM discovered_cues
WHERE side = 'hypothesis' AND n_cue >= 10
QUALIFY row_number() OVER (PARTITION BY corpus, split, label ORDER BY pmi DESC, ngram) <= 5
ORDER BY corpus, split, label, pmi DESC, ngram
