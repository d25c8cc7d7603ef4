"""Which examples have the least likely labels?"""

from corpus_stats.analyses.analysis import Analysis, in_full
from corpus_stats.analyses.review import stage

ANALYSIS = Analysis(__name__, after_cues=[in_full(stage.add_own)], after_models=[stage.add])
