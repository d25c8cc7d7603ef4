"""Does a model's choice depend on the order of the options, by experiment?"""

from corpus_stats.analyses.analysis import Analysis
from corpus_stats.analyses.probes import keeping
from corpus_stats.analyses.reordering import findings, stage
from corpus_stats.kinds import Trait

_PROBER = keeping.Prober(stage.reordered, stage.effects)

ANALYSIS = Analysis(
    __name__,
    Trait.OPTIONS,
    after_cues=[_PROBER.add],
    findings=findings.findings,
    gates={"max_probe_effect": keeping.GATE.format("starts_with(edit, 'position_')")},
    prober=_PROBER,
)
