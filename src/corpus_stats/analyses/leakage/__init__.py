"""Which examples does another split have too?"""

from corpus_stats.analyses.analysis import Analysis, in_full
from corpus_stats.analyses.leakage import findings, stage

_LEAKS = """
    SELECT split, 'the share that leaks from training' AS subject, coalesce(k / n, 0) AS value
    FROM splits
    LEFT JOIN (FROM internal.leaks_from_training WHERE kind = '{}') USING (corpus, split)
    WHERE NOT is_training AND corpus IN (SELECT corpus FROM splits WHERE is_training)"""

ANALYSIS = Analysis(
    __name__,
    before_cues=[in_full(stage.add)],
    findings=findings.findings,
    gates={"max_leakage": _LEAKS.format("pair"), "max_shared_sentences": _LEAKS.format("sentence")},
)
