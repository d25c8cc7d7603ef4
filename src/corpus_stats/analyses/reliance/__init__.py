"""Which cues do a classifier's errors go with?"""

from corpus_stats.analyses.analysis import Analysis
from corpus_stats.analyses.reliance import blame, findings, stage
from corpus_stats.kinds import Trait

ANALYSIS = Analysis(
    __name__, Trait.CLASSES, after_models=[stage.add, blame.add], findings=findings.findings
)
