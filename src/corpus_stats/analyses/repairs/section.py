"""The page that sets a repair beside the original and a control."""

from collections.abc import Mapping, Sequence

import altair as alt
import numpy as np
import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.repairs.findings import source_name
from corpus_stats.analyses.repairs.proof import Compared, Proof, Score
from corpus_stats.analyses.repairs.versions import Version
from corpus_stats.report.blocks import Block, Figure, Finding, Findings, Grid, Page, Section, Text
from corpus_stats.report.cue_charts import rows_axis
from corpus_stats.report.grids import MOST_ROWS
from corpus_stats.report.style import chart, series_colour
from corpus_stats.schema import ALPHA
from corpus_stats.workspace.manifest import Manifest

_SLICES = {
    "all": "All",
    "hard": "Hard subset",
    "independent": "With the cues made independent",
    "partial": "All, by a model of the hypothesis alone",
    "against": "Counterexamples",
    "holds": "Where it holds",
    "labels": "Mean over labels",
    "worst": "Worst cell",
}
_METHOD = (
    "Every figure comes from linear models that were fitted anew, on other folds than the repair "
    "used. Bits are a lower bound: a stronger model may find what these cannot. The 95% intervals "
    "of differences respect groups, and the verdict corrects them for the number that it weighs."
)
_HARD = (
    "The hard subset is what the original's hypothesis-only baseline gets wrong, which tends to "
    "flatter any other model, so read it beside the control."
)
_OF_CUES = (
    "On a counterexample, the cue fires and its claim is false. The mean over labels is of the "
    "examples with the cue, and stays level if errors only move. The worst cell is the lowest "
    "accuracy for any label, with the cue or without it. Only cues that are valid here are shown."
)


def page(corpus: str, file: str, subtitle: str, sections: Sequence[Section]) -> Page:
    return Page(f"Repair of {corpus}: {file}", subtitle, sections, "repair", [corpus])


def _table(rows: Sequence[tuple[Mapping[str, object], Compared]], points: bool) -> pl.DataFrame:
    scale, form, records = *((100, "+z.1f") if points else (1, "+z.3f")), []
    for names, figure in rows:
        records.append({**names, **figure.values})
        for other, gain in figure.gains.items():
            low, high = gain.interval()
            shown = f"{gain.value * scale:{form}}"
            if low is not None and high is not None:
                shown += f" ({low * scale:{form}} to {high * scale:{form}})"
            records[-1][f"Result minus {other.lower()}"] = shown
    return pl.DataFrame(records, infer_schema_length=None)


def _sizes(manifest: Manifest, versions: Sequence[Version]) -> Grid:
    split = versions[0].split
    counted, rows = kinds.of(manifest).nouns["Examples"], []
    labels = manifest.labels if kinds.of(manifest).one_pair else []
    for version in versions:
        weights = version.weights[split.rows.unit]
        shares = np.bincount(split.rows.labels, weights, len(manifest.labels)) / weights.sum()
        sizes = float(np.count_nonzero(version.weights)), version.effective
        shown = [f"{share:.1%}" for share in shares[: len(labels)]]
        rows.append([f"{round(n):,}" for n in sizes] + shown)
    names = [counted, "Effective size", *(f"Share of {label}" for label in labels)]
    columns = {version.name: row for version, row in zip(versions, rows, strict=True)}
    return Grid("Size and label shares", pl.DataFrame({"Figure": names, **columns}))


def _bits(proof: Proof, kind: kinds.Kind) -> list[Block]:
    rows = [({"Source": source_name(name, proof, kind)}, bits) for name, bits in proof.bits.items()]
    table, names = _table(rows, points=False), [version.name for version in proof.versions]
    bars = chart(table.unpivot(names, index="Source", variable_name="version", value_name="bits"))
    drawn = bars.mark_bar().encode(
        x=alt.X("bits:Q", title="Bits of the label"),
        y=rows_axis("Source", table["Source"].to_list(), gap=0.25),
        yOffset=alt.YOffset("version:N", sort=names),
        color=series_colour(names, "version"),
        tooltip=["Source:N", "version:N", alt.Tooltip("bits:Q", format=".3f")],
    )
    return [
        Figure("Bits in each source", drawn.properties(width="container", height=48 * len(rows))),
        Grid("Bits, with the differences", table, formats=dict.fromkeys(names, "z.3f")),
    ]


def _accuracy(proof: Proof, kind: kinds.Kind, test: str) -> list[Block]:
    def table(scores: list[Score]) -> pl.DataFrame:
        rows = []
        for score in scores:
            names = {"Tested on": _SLICES[score.of], kind.nouns["Examples"]: score.figure.n}
            rows.append((({"Cue": score.cue} if score.cue else {}) | names, score.figure))
        return _table(rows, points=True)

    own = [score for score in proof.scores if score.test == test]
    cues = [target.cue for target in proof.aim.targets]
    by_cue = table([score for cue in cues for score in own if score.cue == cue])
    where = "the original, by folds" if test == proof.split else f"the untouched {test} split"
    formats = {version.name: ".1%" for version in proof.versions}
    caption = _HARD if any(score.of == "hard" for score in own) else ""
    return [
        Grid(
            f"Accuracy on {where}", table([s for s in own if not s.cue]), caption, formats=formats
        ),
        Grid(f"Each cue aimed at, on {where}", by_cue, _OF_CUES, formats=formats, missing="–"),
    ]


def _cues(proof: Proof) -> list[Block]:
    if not proof.new_cues.width:
        return []
    headings = {"cue": "Cue", "label": "Label"}
    new = proof.new_cues.head(MOST_ROWS).with_columns(pl.col("n_cue").round().cast(pl.Int64))
    more = {"n_cue": "Rows", "lift_before": "Lift before", "lift": "Lift"}
    return [
        Grid(
            "New shortcuts",
            new.rename(headings | more | {"p_adjusted": "p adjusted"}),
            f"Named cues and the hypothesis's n-grams that favour a label at {ALPHA} in the "
            "result, corrected over all of them, and whose lift in the original was under 1.1.",
            searchable=True,
        ),
        Grid(
            "Each cue's odds ratio",
            proof.odds_ratios.rename(headings, strict=False),
            "The odds of the label with the cue, over its odds without. At 1 it says nothing.",
            searchable=True,
        ),
    ]


def sections(manifest: Manifest, proof: Proof, findings: Sequence[Finding]) -> list[Section]:
    """The first of the findings is the verdict."""
    sampled = f" The models saw a random {proof.sampled:.0%} of each version." * (proof.sampled < 1)
    kind = kinds.of(manifest)
    lead: list[Block] = [
        Findings("Should you keep it?", findings[:1]),
        Findings("What did it change?", findings[1:]),
        Text(_METHOD + sampled, "note"),
    ]
    models = [block for test in proof.aim.tests for block in _accuracy(proof, kind, test)]
    return [
        Section("Findings", lead),
        Section("Models fitted on each version", models),
        Section("Rows and labels", [_sizes(manifest, proof.versions)]),
        Section("Usable information", _bits(proof, kind)),
        Section("Cues", _cues(proof)),
    ]
