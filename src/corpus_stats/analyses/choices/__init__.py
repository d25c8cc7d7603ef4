"""Which options is a model drawn to?"""

from corpus_stats.analyses.analysis import Analysis
from corpus_stats.analyses.choices import findings, stage
from corpus_stats.kinds import Trait

ANALYSIS = Analysis(__name__, Trait.OPTIONS, after_models=[stage.add], findings=findings.findings)
