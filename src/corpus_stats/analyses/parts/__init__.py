"""Has a subject or a genre a shortcut of its own, which the pooled figures hide?"""

from corpus_stats.analyses.analysis import Analysis, in_full
from corpus_stats.analyses.parts import findings, stage

_WHERE = """
    SELECT split, cue || ' in ' || part AS subject, {} AS value FROM part_cues
    WHERE p_adjusted <= alpha() AND n >= few_pairs()"""

ANALYSIS = Analysis(
    __name__,
    before_cues=[in_full(stage.discover)],
    after_cues=[stage.add],
    findings=findings.findings,
    gates={
        "max_lift": _WHERE.format("if(direction = 'to', rate / chance, (1 - rate) / (1 - chance))"),
        "max_z": _WHERE.format("abs(z)") + " AND contains(cue, ':')",
    },
)
