"""Which n-grams predict the label, that nobody named?"""

from corpus_stats.analyses.analysis import Analysis, in_full
from corpus_stats.analyses.discovery import stage
from corpus_stats.kinds import Trait

_Z = """
    SELECT split, cue || ' for ' || label AS subject,
        CASE WHEN significant THEN z ELSE 0 END AS value
    FROM discovered_cues"""

ANALYSIS = Analysis(__name__, Trait.CLASSES, before_cues=[in_full(stage.add)], gates={"max_z": _Z})
