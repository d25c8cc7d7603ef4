"""Which n-grams predict the label, that nobody named?"""

from corpus_stats.analyses.analysis import Analysis, in_full
from corpus_stats.analyses.discovery import stage
from corpus_stats.kinds import Trait

_Z = """
    SELECT split, cue || ' for ' || label AS subject,
        CASE WHEN significant THEN z ELSE 0 END AS value
    FROM discovered_cues"""
#: Only the training split's n-grams become cues, whose lifts the gate has from there.
_LIFT = """
    SELECT split, cue || ' for ' || label AS subject, p_label_given_cue / base_rate AS value
    FROM discovered_cues JOIN splits USING (corpus, split)
    WHERE significant AND n_cue >= few_pairs() AND NOT is_training"""

ANALYSIS = Analysis(
    __name__,
    Trait.CLASSES,
    before_cues=[in_full(stage.add)],
    gates={"max_z": _Z, "max_lift": _LIFT},
)
