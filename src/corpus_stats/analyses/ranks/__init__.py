"""Which models are really ahead, and which are tied?"""

from corpus_stats.analyses.analysis import Analysis
from corpus_stats.analyses.ranks import findings, stage

ANALYSIS = Analysis(__name__, after_models=[stage.add], findings=findings.findings)
