"""What do a row's other columns give away, and how far do its annotators agree?"""

from corpus_stats.analyses.analysis import Analysis, in_full
from corpus_stats.analyses.metadata import findings, stage, votes
from corpus_stats.kinds import Trait

ANALYSIS = Analysis(
    __name__,
    Trait.CLASSES,
    before_cues=[in_full(votes.add), in_full(stage.add)],
    findings=findings.findings,
)
