"""How one corpus, or one version of it, differs from another."""

from dataclasses import replace

from corpus_stats import kinds
from corpus_stats.report import wording
from corpus_stats.report.finding import Finding
from corpus_stats.schema import ALPHA
from corpus_stats.stats.reliance import critical
from corpus_stats.workspace.views import Views

_MOST_FINDINGS = 6
#: Each cue of either corpus, for every label.
MOVED = """
    FROM cue_differences
    WHERE $here AND other_corpus = $base AND other_split = $base_split AND subset = 'all'"""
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
        AND newcombe_bound(c.n_cue, c.n, n_there, $n, $z, effect := c.n_cue / c.n_effective) > 0
    ORDER BY bits DESC, c.cue"""
#: A cue's odds ratio for one label against the rest also moves with the make-up of the rest.
#: So the counts here are first weighted to the base's shares, which leaves the cue's own part.
_CLEAR = f"""
    WITH weighted AS (
        SELECT *, ratio(n_both * other_base_rate, base_rate) AS with_label,
            sum(with_label) OVER (PARTITION BY cue) AS with_cue,
            log_odds_ratio($n, with_cue, other_base_rate * $n, with_label)
                - ln(other_odds_ratio) AS own,
            ln(odds_change_high / odds_change) / z_95() AS error
        FROM ({MOVED})
    )
    SELECT *, abs(own) / error AS z FROM weighted
    WHERE least(n_cue, other_n_cue) >= few_pairs() AND z > $z AND abs(own) > ln(1.1)
        AND abs(ln(odds_change)) / error > z_95() AND own * ln(odds_change) > 0
    ORDER BY z DESC, cue, label"""
_SHARES = """
    SELECT label, a.base_rate AS share, b.base_rate AS other_share,
        greatest(a.effect, b.effect) AS larger,
        greatest(
            newcombe_bound(a.n_label, a.n, b.n_label, b.n, $z, effect := larger),
            newcombe_bound(b.n_label, b.n, a.n_label, a.n, $z, effect := larger)
        ) > 0 AS clear
    FROM (FROM internal.label_rates WHERE $here) AS a
    JOIN (FROM internal.label_rates WHERE corpus = $base AND split = $base_split) AS b USING (label)
    ORDER BY abs(share - other_share) DESC, label"""
_REDEFINED = """
    SELECT cue FROM cues AS own JOIN cues AS base USING (cue)
    WHERE own.corpus = $corpus AND own.split = $split AND base.corpus = $base
        AND base.split = $base_split AND own.definition <> base.definition
    ORDER BY cue"""


def values(base: Views) -> dict[str, object]:
    return {"base": base.corpus, "base_split": base.split}


def findings(views: Views, base: Views) -> list[Finding]:
    n_tests = len(views.frame(MOVED, **values(base)))
    z = critical(ALPHA / max(n_tests, 1))
    items = _one_sided(views, base, "new", z) + _one_sided(base, views, "gone", z)
    items += _odds(views, base, z)
    if not n_tests and not items:
        items = [Finding("nothing to compare", "cues", "The two have no cue and label in common.")]
    elif not items:
        sentence = "No cue's odds ratio, for any label, differs by more than chance would explain."
        items = [Finding("no clear difference", "all cues", sentence)]
    sentence = "The two define it differently, so its rates are not compared."
    redefined = views.frame(_REDEFINED, **values(base))["cue"]
    items += [Finding("not comparable", cue, sentence, cue=cue) for cue in redefined]
    return [replace(item, kind="moved", split=views.split) for item in _shares(views, base) + items]


def _shares(views: Views, base: Views) -> list[Finding]:
    rows = views.rows(_SHARES, **values(base), z=critical(ALPHA / max(len(views.labels), 1)))
    if not any(row["clear"] for row in rows):
        return []
    moves = [f"{r['label']} from {r['other_share']:.1%} to {r['share']:.1%}" for r in rows[:3]]
    sentence = f"From {base.corpus} to {views.corpus}, the shares move: {wording.joined(moves)}."
    return [Finding("changed", "label shares", sentence, strong=True)]


def _odds(views: Views, base: Views, z: float) -> list[Finding]:
    """For each cue, the label that it favours if that moved, and else the one that moved most."""
    kind = kinds.of(views)
    by_cue: dict[str, list[wording.Row]] = {}
    for row in views.rows(_CLEAR, **values(base), z=z, n=views.info.labelled):
        by_cue.setdefault(row["cue"], []).append(row)

    def pull(row: wording.Row) -> float:
        return float(max(row["odds_ratio"], row["other_odds_ratio"], 1))

    # Cues that grew come first: they are what a change made worse.
    rows = [max(rows, key=pull) for rows in by_cue.values()]
    grew = [row for row in rows if (row["odds_ratio"] > 1) == (row["odds_change"] > 1)]
    shrank = [row for row in rows if row not in grew]
    shown = grew[: max(_MOST_FINDINGS // 2, _MOST_FINDINGS - len(shrank))]
    return [
        Finding(
            "stronger" if row in grew else "weaker",
            kind.subject(row["cue"]),
            f"With {kind.phrase(row['cue'])}, {row['p_label_given_cue']:.1%} of "
            f"{row['n_cue']:,} {kind.row}s are {row['label']} (base rate {row['base_rate']:.1%}), "
            f"against {row['other_p_label_given_cue']:.1%} of {row['other_n_cue']:,} "
            f"in {base.corpus} ({row['other_base_rate']:.1%}). The odds ratio goes from "
            f"{row['other_odds_ratio']:.2f} to {row['odds_ratio']:.2f}.",
            strong=True,
            cue=row["cue"],
            gold=row["label"],
        )
        for row in (shown + shrank)[:_MOST_FINDINGS]
    ]


def _one_sided(views: Views, other: Views, badge: str, z: float) -> list[Finding]:
    kind = kinds.of(views)
    searched = other.labels if other.manifest.entries("ngrams", other.split) else []
    rows = views.rows(_ONE_SIDED, **values(other), searched=searched, n=other.info.labelled, z=z)
    return [
        Finding(
            badge,
            kind.subject(row["cue"]),
            f"In {views.corpus}, {row['p_label_given_cue']:.1%} of {row['n_cue']:,} "
            f"{kind.row}s with {kind.phrase(row['cue'])} are {row['target_label']} (base "
            f"rate {row['base_rate']:.1%}). In {other.corpus}, the cue is in "
            f"{wording.count(row['n_there'], kind.row)}.",
            strong=True,
        )
        for row in rows[: _MOST_FINDINGS // 2]
    ]
