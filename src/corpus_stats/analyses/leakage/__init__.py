"""Which examples does another split have too?"""

from corpus_stats.analyses.analysis import Analysis, in_full
from corpus_stats.analyses.leakage import findings, stage

_LEAKS = """
    SELECT split, 'the share that another split has too' AS subject, coalesce(k / n, 0) AS value
    FROM splits
    LEFT JOIN (FROM internal.leak_shares WHERE kind = '{}' AND other_split IS NULL)
        USING (corpus, split)
    WHERE NOT named_for_training(split) AND (SELECT count(*) FROM splits) > 1"""

ANALYSIS = Analysis(
    __name__,
    before_cues=[in_full(stage.add)],
    findings=findings.findings,
    gates={"max_leakage": _LEAKS.format("whole"), "max_shared_sentences": _LEAKS.format("part")},
)
