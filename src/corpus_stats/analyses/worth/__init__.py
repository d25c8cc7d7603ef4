"""What are the shortcuts worth, and is the corpus fit to release?"""

from corpus_stats.analyses.analysis import Analysis
from corpus_stats.analyses.worth import findings

ANALYSIS = Analysis(__name__, findings=findings.findings)
