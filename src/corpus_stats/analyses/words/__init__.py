"""Which words give a single text's label away?"""

from corpus_stats.analyses.analysis import Analysis
from corpus_stats.analyses.words import findings, stage
from corpus_stats.kinds import Trait

ANALYSIS = Analysis(__name__, Trait.ONE_TEXT, before_cues=[stage.add], findings=findings.findings)
