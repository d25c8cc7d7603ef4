"""How one corpus, or one version of it, differs from another."""

from dataclasses import replace

import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.comparison import gaps, marks
from corpus_stats.analyses.options.findings import the_option
from corpus_stats.cues.options import POSITION, WORD
from corpus_stats.report import wording
from corpus_stats.report.finding import Finding
from corpus_stats.schema import ALPHA
from corpus_stats.stats.reliance import critical
from corpus_stats.workspace.manifest import Manifest
from corpus_stats.workspace.views import Views

_MOST_FINDINGS = 8
_SHARES_OF = "label shares"
#: A change of fewer bits than this is no news.
_FEW_BITS = 0.01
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
    SELECT *, abs(own) / error AS z,
        (odds_ratio > 1.1 AND wilson_low(n_both, n_cue) > base_rate)
            OR (other_odds_ratio > 1.1 AND wilson_low(other_n_both, other_n_cue) > other_base_rate)
            AS favoured
    FROM weighted
    WHERE least(n_cue, other_n_cue) >= few_pairs() AND z > $z AND abs(own) > ln(1.1)
        AND abs(ln(odds_change)) / error > z_95() AND own * ln(odds_change) > 0
    ORDER BY round(abs(ln(odds_change)) / error, 6) DESC, cue, label"""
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
_BITS = """
    SELECT source, a.bits, b.bits AS other_bits,
        sqrt((a.bits - a.bits_low) ^ 2 + (b.bits - b.bits_low) ^ 2) / z_95() AS error
    FROM (FROM usable_information WHERE $here) AS a
    JOIN (FROM usable_information WHERE corpus = $base AND split = $base_split) AS b USING (source)
    WHERE source <> 'pair' AND abs(a.bits - b.bits) >= greatest($least, $z * error)
    ORDER BY source"""
#: Cues and words that single out the right option, or a wrong one, in either corpus. One that
#: has no row in a corpus is absent from it only if it is among the `$sought`.
_OPTIONS = f"""
    WITH own AS NOT MATERIALIZED (
        SELECT *, productivity - chance AS excess, n_applicable >= few_pairs() AS enough,
            ((productivity_high - productivity_low) / 2 / z_95()) ^ 2 AS variance
        FROM option_cues WHERE verdict <> 'unavailable'
    )
    SELECT cue, coalesce(a.origin, b.origin) AS origin, a, b
    FROM (FROM own WHERE $here) AS a
    FULL JOIN (FROM own WHERE corpus = $base AND split = $base_split) AS b USING (cue)
    WHERE 'valid' IN (a.verdict, b.verdict)
        AND (a.cue = b.cue OR regexp_matches(cue, $sought))
        AND cue NOT IN ({gaps.REDEFINED}) AND CASE
        WHEN a.enough AND b.enough
            THEN abs(a.excess - b.excess) > $z * sqrt(a.variance + b.variance)
        ELSE if(a.enough, 1, -1) * (coalesce(a.coverage, 0) - coalesce(b.coverage, 0))
            > $z * sqrt(greatest(a.coverage, b.coverage) * (1 / $n + 1 / $other_n))
    END
    ORDER BY round(greatest(
        abs(a.excess) * sqrt(a.n_applicable), abs(b.excess) * sqrt(b.n_applicable)), 9) DESC, cue"""


def can_be_compared(*manifests: Manifest) -> bool:
    traits = frozenset.intersection(*(kinds.of(manifest).traits for manifest in manifests))
    return bool(traits & {kinds.Trait.CLASSES, kinds.Trait.OPTIONS})


def values(base: Views) -> dict[str, object]:
    return {"base": base.corpus, "base_split": base.split}


def findings(views: Views, base: Views) -> list[Finding]:
    """What differs between the two main splits, and between any other two of one name."""
    names = [{s.name for s in own.manifest.splits if s.labelled} for own in (views, base)]
    shared = sorted(names[0] & names[1] - ({views.split} & {base.split}))
    found = []
    for own, other in [(views, base), *((views.on(name), base.on(name)) for name in shared)]:
        where = "" if own is views else f" on {own.split}"
        differences = _differences(own, other, ALPHA / (len(shared) + 1))
        found += [replace(f, subject=f.subject + where, split=own.split) for f in differences]
    if not found and views.frame(MOVED, **values(base)).is_empty():
        found = [Finding("nothing to compare", "cues", "The two have no cue and label in common.")]
    elif all(finding.subject.startswith(_SHARES_OF) for finding in found):
        quick = gaps.quick(views, base)
        what = ["cue", *["label share"] * (not found), *["count of bits"] * (not quick)]
        sentence = f"No {wording.joined(what, by='or')} differs by more than chance would explain."
        subject = "the cues that both count" if quick or gaps.unlike(views, base) else "all cues"
        found.append(Finding("no clear difference", subject, sentence))
    found += gaps.findings(views, base)
    return [replace(item, kind="moved", split=item.split or views.split) for item in found]


def _differences(views: Views, base: Views, level: float) -> list[Finding]:
    options = all(kinds.Trait.OPTIONS in kinds.of(own).traits for own in (views, base))
    shares = [] if options else _shares(views, base, level)
    if apart := gaps.of_tokens(views, base):
        return shares + apart
    z = critical(level / max(len(views.frame(MOVED, **values(base))), 1))
    one_sided = marks.findings(views, base, "new", z) + marks.findings(base, views, "gone", z)
    if options:
        return one_sided + _options(views, base, z) + _bits(views, base, level)
    one_sided += _one_sided(views, base, "new", z) + _one_sided(base, views, "gone", z)
    return shares + one_sided + _odds(views, base, z) + _bits(views, base, level)


def _bits(views: Views, base: Views, level: float) -> list[Finding]:
    sources = kinds.of(views).sources
    rows = views.rows(_BITS, **values(base), z=critical(level / len(sources)), least=_FEW_BITS)
    return [
        Finding(
            "stronger" if row["bits"] > row["other_bits"] else "weaker",
            f"bits in the {sources[row['source']]}",
            f"They go from {row['other_bits']:z.3f} in {base.corpus} to {row['bits']:z.3f} in "
            f"{views.corpus}.",
            strong=True,
        )
        for row in rows
        # The bits in two different sets of cues differ, whatever the corpora hold.
        if not (row["source"].endswith("cues") and gaps.unlike(views, base))
    ]


def _options(views: Views, base: Views, z: float) -> list[Finding]:
    def said(row: wording.Row | None, corpus: str) -> str:
        if not row or not row["n_applicable"]:
            return f"no item of {corpus} (where it never singles out an option)"
        return (
            f"{row['n_productive']:,} of {wording.count(row['n_applicable'], 'item')} of {corpus} "
            f"({row['productivity']:.1%}, where chance is {row['chance']:.1%})"
        )

    found = []
    sizes = {"n": views.info.examples, "other_n": base.info.examples}
    sought = f"^{POSITION}" + f"|^{WORD}" * (not gaps.quick(views, base))
    for row in views.rows(_OPTIONS, **values(base), **sizes, z=z, sought=sought)[:_MOST_FINDINGS]:
        now, then = (
            abs(own["excess"]) if own and own["enough"] else None for own in (row["a"], row["b"])
        )
        badge = (
            "gone"
            if now is None
            else "new"
            if then is None
            else "stronger"
            if now > then
            else "weaker"
        )
        option = the_option(row["cue"], row["origin"])
        sentence = (
            f"{option[0].upper()}{option[1:]} is right in {said(row['a'], views.corpus)}, against "
            f"{said(row['b'], base.corpus)}."
        )
        if now is None or then is None:
            rare, other = (views, base) if now is None else (base, views)
            sentence += f" It is clearly rarer in {rare.corpus} than in {other.corpus}."
        found.append(Finding(badge, row["cue"], sentence, strong=True))
    return found


def _shares(views: Views, base: Views, level: float) -> list[Finding]:
    rows = views.rows(
        _SHARES, **values(base), z=critical(level / max(len(views.labels), len(base.labels), 1))
    )
    if not any(row["clear"] for row in rows):
        return []
    moves = [f"{r['label']} from {r['other_share']:.1%} to {r['share']:.1%}" for r in rows[:3]]
    sentence = f"From {base.corpus} to {views.corpus}, the shares move: {wording.joined(moves)}."
    return [Finding("changed", _SHARES_OF, sentence, strong=True)]


def _odds(views: Views, base: Views, z: float) -> list[Finding]:
    """Each label that a cue clearly favours in either corpus, or else the one that moved most."""
    kind = kinds.of(views)
    # A change must be clear from both sides, so that the order of the two cannot matter.
    back = base.frame(_CLEAR, **values(views), z=z, n=base.info.labelled).select("cue", "label")
    clear = views.frame(_CLEAR, **values(base), z=z, n=views.info.labelled)
    favoured = pl.col("favoured")
    first = pl.col("cue").is_first_distinct() & ~favoured.any().over("cue")
    clear = clear.join(back, on=["cue", "label"], maintain_order="left")
    rows = clear.filter(favoured | first).to_dicts()

    def grew(row: wording.Row) -> bool:
        """Those come first, since they are what a change made worse."""
        return bool((row["odds_change"] > 1) == row["favoured"])

    return [
        Finding(
            "stronger" if grew(row) else "weaker",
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
        for row in sorted(rows[:_MOST_FINDINGS], key=grew, reverse=True)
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
