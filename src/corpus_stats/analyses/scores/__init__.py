"""What do a corpus's similarity scores go with?"""

from corpus_stats.analyses.analysis import Analysis
from corpus_stats.analyses.scores import findings
from corpus_stats.kinds import Trait

ANALYSIS = Analysis(__name__, Trait.CLASSES, findings=findings.findings)
