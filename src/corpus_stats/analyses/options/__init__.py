"""What gives the right option of an item away?"""

from corpus_stats.analyses.analysis import Analysis, in_full
from corpus_stats.analyses.options import findings, stage
from corpus_stats.kinds import Trait

#: The training split's strongest words are cues. Those of the other splits stay words.
_LIFT = """
    SELECT split, cue AS subject, CASE WHEN p_adjusted <= alpha()
        THEN greatest(productivity / chance, ratio(1 - productivity, 1 - chance))
        ELSE 0 END AS value
    FROM option_cues JOIN splits USING (corpus, split)
    WHERE (origin <> 'word' OR NOT is_training) AND n_applicable >= few_pairs()"""
_Z = """
    SELECT split, cue AS subject, CASE WHEN p_adjusted <= alpha() AND n >= few_pairs()
        THEN abs(k - n * chance) / sqrt(design_effect * n * chance * (1 - chance))
        ELSE 0 END AS value
    FROM stored.option_counts WHERE starts_with(cue, 'option:')"""
#: The baselines learn from the training split, and so miss a shortcut that only another has.
_GAIN = """
    SELECT split, cue || ' alone' AS subject, (productivity - chance) * coverage AS value
    FROM option_cues WHERE verdict = 'valid'"""

ANALYSIS = Analysis(
    __name__,
    Trait.OPTIONS,
    before_cues=[stage.add_positions, in_full(stage.discover)],
    after_cues=[stage.add],
    findings=findings.findings,
    gates={
        "max_lift": _LIFT,
        "max_z": _Z,
        "max_cues_gain": _GAIN,
        "max_hypothesis_only_gain": f"{_GAIN} AND starts_with(cue, 'option:')",
    },
)
