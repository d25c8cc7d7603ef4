-- One row per pair and cue that fires on it, with the words that fired.
SELECT corpus, split, pair, cue, evidence FROM stored.cue_hits
