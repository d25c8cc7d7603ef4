-- One row per cue that pays off in a training split, strongest first.
SELECT corpus, split, cue, direction, target_label, n_cue, p_label_given_cue, base_rate, lift, bits
FROM cue_claims
JOIN splits USING (corpus, split)
WHERE is_training AND subset = 'all' AND verdict = 'valid'
ORDER BY corpus, bits DESC, cue
