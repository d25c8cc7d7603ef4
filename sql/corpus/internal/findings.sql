-- One row per finding, in its parts. The cue, model and two labels pick the pairs behind it.
SELECT
    corpus, about AS split, rank, kind, cue, of_model AS model, text, subject, badge, sentence,
    strong, gold, predicted
FROM stored.findings
