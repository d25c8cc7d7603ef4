"""Can an open question be answered without being understood?"""

from corpus_stats.analyses.analysis import Analysis
from corpus_stats.analyses.questions import findings
from corpus_stats.kinds import Trait

ANALYSIS = Analysis(__name__, Trait.OPEN, findings=findings.findings)
