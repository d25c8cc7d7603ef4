"""Does the hypothesis give the label away without its premise?"""

from corpus_stats.analyses.analysis import Analysis
from corpus_stats.analyses.hypothesis import findings
from corpus_stats.kinds import Trait

ANALYSIS = Analysis(__name__, Trait.TWO_TEXTS, findings=findings.findings)
