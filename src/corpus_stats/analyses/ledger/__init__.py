"""What became of every row that was read?"""

from corpus_stats.analyses.analysis import Analysis
from corpus_stats.analyses.ledger import stage

ANALYSIS = Analysis(__name__, before_cues=[stage.add])
