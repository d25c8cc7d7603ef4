"""How much of a score is the grader's doing?"""

from corpus_stats.analyses.analysis import Analysis
from corpus_stats.analyses.grading import findings

ANALYSIS = Analysis(__name__, findings=findings.findings)
