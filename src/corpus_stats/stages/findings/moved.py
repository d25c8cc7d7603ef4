"""How one corpus, or one version of it, differs from another."""

from dataclasses import replace
from statistics import NormalDist

from corpus_stats.schema import ALPHA
from corpus_stats.stages.findings import wording
from corpus_stats.stages.findings.finding import Finding
from corpus_stats.workspace.views import Views

_MOST_FINDINGS = 6
#: Each cue of either corpus, for the label of its claim: the base's claim, where it has one.
MOVED = """
    SELECT d.* FROM cue_differences AS d
    LEFT JOIN cues AS own USING (corpus, split, cue)
    LEFT JOIN cues AS c ON c.corpus = d.other_corpus AND c.split = d.other_split AND c.cue = d.cue
    WHERE d.corpus = $corpus AND d.split = $split AND d.other_corpus = $base
        AND d.other_split = $base_split AND d.subset = 'all'
        AND d.label = coalesce(c.target_label, own.target_label)"""
#: Valid cues that are clearly rarer in the base, and too rare there to have a rate. An n-gram that
#: discovery never met has no row.
_ONE_SIDED = """
    SELECT c.*, coalesce(d.other_n_cue, 0) AS n_there FROM cue_claims AS c
    LEFT JOIN (FROM cue_differences WHERE other_corpus = $base AND other_split = $base_split) AS d
        ON (d.corpus, d.split, d.subset, d.cue, d.label)
            = (c.corpus, c.split, c.subset, c.cue, c.target_label)
    WHERE c.corpus = $corpus AND c.split = $split AND c.subset = 'all' AND verdict = 'valid'
        AND (d.other_n_cue < few_pairs() OR d.cue IS NULL AND origin = 'discovered'
            AND list_contains($searched::VARCHAR[], target_label))
        AND newcombe_bound(c.n_cue, c.n, n_there, $n, $z) > 0
    ORDER BY validity * sqrt(c.n_cue) DESC, c.cue"""
_CLEAR = f"""
    SELECT *, greatest(
        newcombe_bound(n_both, n_cue, other_n_both, other_n_cue, $z),
        newcombe_bound(other_n_both, other_n_cue, n_both, n_cue, $z)
    ) AS gap
    FROM ({MOVED})
    WHERE least(n_cue, other_n_cue) >= few_pairs() AND gap > 0
    ORDER BY gap DESC, cue"""
_REDEFINED = """
    SELECT cue FROM cues AS own JOIN cues AS base USING (cue)
    WHERE own.corpus = $corpus AND own.split = $split AND base.corpus = $base
        AND base.split = $base_split AND own.definition <> base.definition
    ORDER BY cue"""


def values(base: Views) -> dict[str, object]:
    return {"base": base.corpus, "base_split": base.split}


def _one_sided(views: Views, other: Views, badge: str, z: float) -> list[Finding]:
    searched = other.labels if other.manifest.entries("ngrams", other.split) else []
    rows = views.rows(_ONE_SIDED, **values(other), searched=searched, n=other.info.labelled, z=z)
    return [
        Finding(
            badge,
            row["cue"],
            f"In {views.corpus}, {row['p_label_given_cue']:.1%} of {row['n_cue']:,} pairs with "
            f"{wording.phrase(row['cue'])} are {row['target_label']} (base rate "
            f"{row['base_rate']:.1%}). In {other.corpus}, the cue is in "
            f"{wording.count(row['n_there'], 'pair')}.",
            strong=True,
        )
        for row in rows[: _MOST_FINDINGS // 2]
    ]


def findings(views: Views, base: Views) -> list[Finding]:
    moved = views.frame(MOVED, **values(base))
    z = NormalDist().inv_cdf(1 - ALPHA / 2 / max(len(moved), 1))
    items = _one_sided(views, base, "new", z) + _one_sided(base, views, "gone", z)
    items += [
        Finding(
            wording.points(row["difference"]),
            row["cue"],
            f"With {wording.phrase(row['cue'])}, {row['p_label_given_cue']:.1%} of "
            f"{row['n_cue']:,} pairs are {row['label']} (base rate {row['base_rate']:.1%}), "
            f"against {row['other_p_label_given_cue']:.1%} of {row['other_n_cue']:,} "
            f"in {base.corpus} ({row['other_base_rate']:.1%}).",
            strong=True,
        )
        for row in views.rows(_CLEAR, **values(base), z=z)[:_MOST_FINDINGS]
    ]
    if moved.is_empty() and not items:
        items = [Finding("nothing to compare", "cues", "The two have no cue and label in common.")]
    elif not items:
        sentence = "No cue's P(label | cue) differs by more than chance would explain."
        items = [Finding("no clear difference", "all cues", sentence)]
    sentence = "The two define it differently, so its rates are not compared."
    redefined = views.frame(_REDEFINED, **values(base))["cue"]
    items += [Finding("not comparable", cue, sentence) for cue in redefined]
    return [replace(item, kind="moved", split=views.split) for item in items]
