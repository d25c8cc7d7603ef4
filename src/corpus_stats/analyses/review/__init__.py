"""Which examples have the least likely labels?"""

from corpus_stats.analyses.analysis import Analysis
from corpus_stats.analyses.review import stage

ANALYSIS = Analysis(__name__, after_models=[stage.add])
