"""What does a model use, by experiment?"""

from corpus_stats.analyses.analysis import Analysis
from corpus_stats.analyses.probes import findings, keeping
from corpus_stats.analyses.probes.items import ItemProber
from corpus_stats.analyses.probes.stage import EditProber
from corpus_stats.kinds import Kind, Trait


def prober_of(kind: Kind) -> keeping.Prober:
    return ItemProber() if Trait.OPTIONS in kind.traits else EditProber()


ANALYSIS = Analysis(
    __name__,
    after_cues=[lambda audit: prober_of(audit.kind).add(audit)],
    findings=findings.findings,
    gates={"max_probe_effect": keeping.GATE},
)
