"""Which cues does a model use, by experiment?"""

from corpus_stats.analyses.analysis import Analysis
from corpus_stats.analyses.probes import findings, keeping, stage
from corpus_stats.kinds import Trait

_PROBER = keeping.Prober(stage.edited, stage.effects)

ANALYSIS = Analysis(
    __name__,
    Trait.CLASSES,
    after_cues=[_PROBER.add],
    findings=findings.findings,
    gates={"max_probe_effect": keeping.GATE.format("cue IS NOT NULL")},
    prober=_PROBER,
)
