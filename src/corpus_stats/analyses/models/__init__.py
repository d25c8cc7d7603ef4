"""How accurate is each model, overall and by slice, and which ones differ?"""

from corpus_stats.analyses.analysis import Analysis
from corpus_stats.analyses.models import stage

ANALYSIS = Analysis(__name__, after_models=[stage.add])
