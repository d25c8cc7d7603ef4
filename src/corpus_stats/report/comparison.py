"""Corpora, or versions of one, side by side: cue by cue, with intervals on the differences."""

from collections.abc import Mapping
from pathlib import Path
from statistics import NormalDist

import polars as pl

from corpus_stats.report import cue_charts, wording
from corpus_stats.report.blocks import Block, Figure, Finding, Findings, Page, Section, Text
from corpus_stats.report.grids import grid
from corpus_stats.report.selection import claims
from corpus_stats.report.style import series_colour
from corpus_stats.schema import ALPHA, FEW_PAIRS
from corpus_stats.workspace.manifest import Manifest
from corpus_stats.workspace.views import Views, opened

_MOST_FINDINGS = 6
#: Each cue of either corpus, for the label of its claim: the base's claim, where it has one.
_MOVED = """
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
    FROM ({_MOVED})
    WHERE least(n_cue, other_n_cue) >= few_pairs() AND gap > 0
    ORDER BY gap DESC, cue"""
_REDEFINED = """
    SELECT cue FROM cues AS own JOIN cues AS base USING (cue)
    WHERE own.corpus = $corpus AND own.split = $split AND base.corpus = $base
        AND base.split = $base_split AND own.definition <> base.definition
    ORDER BY cue"""
_DIFFERENCES = f"""
    SELECT cue AS "Cue", label AS "Label", other_n_cue AS "Pairs before", n_cue AS "Pairs",
        other_p_label_given_cue AS "P(label | cue) before %",
        p_label_given_cue AS "P(label | cue) %",
        100 * difference AS "Difference, points",
        printf('%+.1f to %+.1f', 100 * difference_low, 100 * difference_high) AS "95% interval"
    FROM ({_MOVED}
    )
    ORDER BY abs(difference) DESC NULLS LAST, cue"""
_SIZES = """
    SELECT corpus AS "Corpus", split AS "Split", kept AS "Rows", labelled AS "Labelled",
        (SELECT string_agg(printf('%s %.1f%%', label, 100 * share), ', ' ORDER BY label)
            FROM label_shares AS s
            WHERE (s.corpus, s.split, s.subset) = (l.corpus, l.split, 'all')) AS "Labels",
        (SELECT accuracy FROM model_scores AS m
            WHERE (m.corpus, m.split, m.model) = (l.corpus, l.split, 'hypothesis_only'))
            AS "Hypothesis-only accuracy %"
    FROM ledger AS l
    WHERE corpus IN $corpora
    ORDER BY split, list_position($corpora, corpus)"""


def _values(base: Views) -> dict[str, object]:
    return {"base": base.corpus, "base_split": base.split}


def _moved(views: Views, base: Views) -> pl.DataFrame:
    return views.frame(_MOVED, **_values(base))


def _one_sided(views: Views, other: Views, badge: str, z: float) -> list[Finding]:
    searched = other.labels if other.manifest.entries("ngrams", other.split) else []
    rows = views.rows(_ONE_SIDED, **_values(other), searched=searched, n=other.info.labelled, z=z)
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


def _findings(views: Views, base: Views) -> Findings:
    moved = _moved(views, base)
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
        for row in views.rows(_CLEAR, **_values(base), z=z)[:_MOST_FINDINGS]
    ]
    if moved.is_empty() and not items:
        items = [Finding("nothing to compare", "cues", "The two have no cue and label in common.")]
    elif not items:
        sentence = "No cue's P(label | cue) differs by more than chance would explain."
        items = [Finding("no clear difference", "all cues", sentence)]
    sentence = "The two define it differently, so its rates are not compared."
    redefined = views.frame(_REDEFINED, **_values(base))["cue"]
    items += [Finding("not comparable", cue, sentence) for cue in redefined]
    return Findings(f"{views.corpus} ({views.split}) against {base.corpus} ({base.split})", items)


def _chart(base: Views, others: list[Views]) -> list[Block]:
    own = claims(base).filter(pl.col("n_cue") >= FEW_PAIRS).select("cue", label="target_label")
    frames = []
    for views in (base, *others):
        rows = claims(base) if views is base else _moved(views, base)
        frames.append(
            rows.select("cue", "n_cue", "n_both", "base_rate", corpus=pl.lit(views.corpus))
        )
    frame = own.join(pl.concat(frames), on="cue", maintain_order="left_right").filter(
        pl.col("n_cue") > 0
    )
    if frame.is_empty():
        return []
    frame = base.frame(
        """SELECT cue AS row, label, corpus, n_both AS k, n_cue AS n, n_both / n_cue AS p,
            wilson_low(n_both, n_cue) AS low, wilson_high(n_both, n_cue) AS high,
            base_rate AS reference
        FROM (SELECT unnest($rows, recursive := true))""",
        rows=frame.to_dicts(),
    )
    colour = series_colour([views.corpus for views in (base, *others)], "corpus")
    drawn = cue_charts.intervals(frame, "P(label | cue)", colour, "corpus", step=9)
    caption = f"For each cue's label in {base.corpus}, with 95% intervals. Tick: the base rate."
    return [Figure("Cue by cue", drawn, caption)]


def comparison(base: Views, others: list[Views]) -> list[Block]:
    """Each of `others` against `base`."""
    blocks: list[Block] = [_findings(other, base) for other in others]
    blocks += _chart(base, others)
    corpora = {"corpora": [views.corpus for views in (base, *others)]}
    blocks.append(grid(base, "Rows and labels", _SIZES, corpora, missing="–"))
    blocks += [
        grid(
            other,
            f"Differences: {other.corpus} minus {base.corpus}",
            _DIFFERENCES,
            _values(base),
            formats={"Difference, points": "+.1f"},
            folded=len(others) > 1,
        )
        for other in others
    ]
    note = (
        f"Intervals are Newcombe's, at 95%; a sentence needs {ALPHA}, corrected over the cues. "
        "Both treat the two as independent samples, which is cautious where pairs are shared."
    )
    return [*blocks, Text(note, "note")]


def comparison_page(workspace: Path, manifests: Mapping[str, Manifest]) -> tuple[Page, list[str]]:
    """The page, and its findings as lines of text. The first corpus is the reference."""
    with opened(workspace, manifests) as base:
        blocks = comparison(base, [base.of(name) for name in list(manifests)[1:]])
    subtitle = f"How each cue's validity differs from {base.corpus}."
    page = Page(
        wording.joined(list(manifests)) + ", side by side", subtitle, [Section("Findings", blocks)]
    )
    return page, wording.lines(blocks)
