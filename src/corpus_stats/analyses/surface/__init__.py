"""Does white space, a capital, a punctuation mark or a number give the label away?"""

from corpus_stats.analyses.analysis import Analysis, in_full
from corpus_stats.analyses.surface import stage
from corpus_stats.kinds import Trait

#: What it finds become cues, and are reported as any cue is.
ANALYSIS = Analysis(__name__, Trait.CLOSED, before_cues=[in_full(stage.add)])
