"""How do the paper's heuristics fare, and how do its figures compare with this corpus's?"""

from corpus_stats.analyses.analysis import Analysis
from corpus_stats.kinds import Trait

ANALYSIS = Analysis(
    __name__,
    Trait.TWO_TEXTS,
)
