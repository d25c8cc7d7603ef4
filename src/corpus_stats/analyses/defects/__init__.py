"""Which examples are repeated or broken?"""

from corpus_stats.analyses.analysis import Analysis
from corpus_stats.analyses.defects import findings, stage

_SHARE = """
    SELECT split, 'the share that {}' AS subject, count(DISTINCT example) / any_value(kept) AS value
    FROM ledger LEFT JOIN (FROM defects WHERE {}) USING (corpus, split)
    GROUP BY split"""
_SHARED = """
    SELECT split, 'the share of ' || part || ' that another part has too' AS subject,
        coalesce(k / n, 0) AS value
    FROM (SELECT DISTINCT corpus, split, part FROM stored.parts)
    LEFT JOIN (FROM stored.part_overlaps WHERE other_part IS NULL) USING (corpus, split, part)"""

ANALYSIS = Analysis(
    __name__,
    before_cues=[stage.add],
    findings=findings.findings,
    gates={
        "max_duplicates": _SHARE.format("repeats an earlier one", "kind = 'duplicate'"),
        "max_defects": _SHARE.format("has a defect", "true"),
        "max_leakage": _SHARED,
    },
)
