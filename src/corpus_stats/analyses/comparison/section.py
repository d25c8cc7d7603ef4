"""Corpora, or versions of one, side by side: cue by cue, with intervals on the differences."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.comparison import findings as moved
from corpus_stats.analyses.cues.selection import claims
from corpus_stats.report import cue_charts, names, wording
from corpus_stats.report.blocks import Block, Figure, Findings, Page, Section, Text
from corpus_stats.report.grids import grid
from corpus_stats.report.style import series_colour
from corpus_stats.schema import ALPHA, FEW_PAIRS
from corpus_stats.workspace.manifest import Manifest
from corpus_stats.workspace.views import Views, opened

_DIFFERENCES = f"""
    SELECT cue AS "Cue", label AS "Label", other_n_cue AS "{{Pairs}} before", n_cue AS "{{Pairs}}",
        other_p_label_given_cue AS "P(label | cue) before %",
        p_label_given_cue AS "P(label | cue) %",
        other_odds_ratio AS "Odds ratio before", odds_ratio AS "Odds ratio",
        odds_change AS "Times",
        printf('%.2f to %.2f', odds_change_low, odds_change_high) AS "95% interval"
    FROM ({moved.MOVED}
    )
    ORDER BY abs(ln(odds_change)) / ln(odds_change_high / odds_change) DESC NULLS LAST, cue, label
    LIMIT {{most_rows}}"""
_SIZES = """
    SELECT corpus AS "Corpus", split AS "Split", kept AS "Rows", labelled AS "Labelled",
        (SELECT string_agg(printf('%s %.1f%%', label, 100 * share), ', ' ORDER BY label)
            FROM label_shares AS s
            WHERE (s.corpus, s.split, s.subset) = (l.corpus, l.split, 'all')) AS "Labels",
        (SELECT accuracy FROM model_scores AS m
            WHERE (m.corpus, m.split, m.model) = (l.corpus, l.split, 'hypothesis_only'))
            AS "{Hypothesis}-only accuracy %",
        (SELECT accuracy FROM model_scores AS m
            WHERE (m.corpus, m.split, m.model) = (l.corpus, l.split, 'majority')) AS "Majority %",
        (SELECT bits FROM usable_information AS u
            WHERE (u.corpus, u.split, u.source) = (l.corpus, l.split, 'hypothesis'))
            AS "{Hypothesis} bits"
    FROM ledger AS l
    WHERE corpus IN $corpora
    ORDER BY split, list_position($corpora, corpus)"""


def _chart(base: Views, others: list[Views]) -> list[Block]:
    own = claims(base).filter(pl.col("n_cue") >= FEW_PAIRS).select("cue", label="target_label")
    rates = """
        SELECT cue, label, corpus, n_both AS k, n_cue AS n, p_label_given_cue AS p,
            share_bound(n_both, n_cue, n_effective, -z_95()) AS low,
            share_bound(n_both, n_cue, n_effective, z_95()) AS high, base_rate AS reference
        FROM internal.comparable_rates WHERE $here AND subset = 'all' AND n_cue > 0
            AND (cue, definition) IN (
                SELECT (cue, definition) FROM internal.comparable_rates WHERE corpus = $base)"""
    found = pl.concat(views.frame(rates, base=base.corpus) for views in (base, *others))
    frame = own.join(found, on=["cue", "label"], maintain_order="left_right").rename({"cue": "row"})
    if frame.is_empty():
        return []
    colour = series_colour([views.corpus for views in (base, *others)], "corpus")
    drawn = cue_charts.intervals(
        names.shown(base, frame), "P(label | cue)", colour, "corpus", step=9
    )
    caption = f"For each cue's label in {base.corpus}, with 95% intervals. Tick: the base rate."
    return [Figure("Cue by cue", drawn, caption)]


def comparison(base: Views, others: list[Views]) -> list[Block]:
    """The figures of each of `others` against `base`."""
    blocks = _chart(base, others)
    corpora = {"corpora": [views.corpus for views in (base, *others)]}
    blocks.append(grid(base, "Rows and labels", _SIZES, corpora, missing="–"))
    blocks += [
        grid(
            other,
            f"Differences: {other.corpus} against {base.corpus}",
            _DIFFERENCES,
            moved.values(base),
            searchable=True,
            folded=len(others) > 1,
        )
        for other in others
    ]
    note = (
        "An odds ratio is the odds of a label with the cue over its odds without. A sentence needs "
        f"it to change at {ALPHA}, corrected over the cues and labels, and by more than a change "
        "in the labels' shares explains. The two are treated as independent samples, which is "
        f"cautious where {kinds.of(base).example}s are shared."
    )
    return [*blocks, Text(note, "note")]


def comparison_page(workspace: Path, manifests: Mapping[str, Manifest]) -> tuple[Page, list[str]]:
    """The page, and its findings as lines of text. The first corpus is the reference."""
    with opened(workspace, manifests) as base:
        others = [base.of(name) for name in list(manifests)[1:]]
        found = [
            Findings(
                f"{other.corpus} ({other.split}) against {base.corpus} ({base.split})",
                moved.findings(other, base),
            )
            for other in others
        ]
        blocks = [*found, *comparison(base, others)]
    subtitle = f"How each cue's validity differs from {base.corpus}."
    page = Page(
        wording.joined(list(manifests)) + ", side by side",
        subtitle,
        [Section("Findings", blocks)],
        kind="comparison",
        corpora=list(manifests),
    )
    lines = ([f"{each.title}:", *(f"- {item.text}" for item in each.items)] for each in found)
    return page, [line for part in lines for line in part]
