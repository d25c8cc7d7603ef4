"""The page that sets a repair beside the original and a random subset of the same size."""

from collections.abc import Mapping, Sequence

import altair as alt
import numpy as np
import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.repairs.proof import Compared, Proof
from corpus_stats.analyses.repairs.split import Split
from corpus_stats.analyses.repairs.versions import ORIGINAL, RANDOM, RESULT, Version
from corpus_stats.report.blocks import Block, Figure, Finding, Findings, Grid, Page, Section, Text
from corpus_stats.report.cue_charts import rows_axis
from corpus_stats.report.grids import MOST_ROWS
from corpus_stats.report.style import chart, series_colour
from corpus_stats.schema import ALPHA
from corpus_stats.workspace.manifest import Manifest

_VERSIONS = (ORIGINAL, RESULT, RANDOM)
_PARTS = {"all": "All", "counterexamples": "Counterexamples", "hard": "Hard subset"}
_METHOD = (
    "Every figure comes from linear models that were fitted anew, on other folds than the repair "
    "used. Bits are a lower bound: a stronger model may find what these cannot. With weights, the "
    "random subset has their effective size. The 95% intervals of differences respect groups."
)
_SUBSETS = (
    "On a counterexample, some cue of the original fires and its claim is false. The hard subset "
    "is what the original's hypothesis-only baseline gets wrong, which tends to flatter any other "
    "model, so read it beside the random subset."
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
    return pl.DataFrame(records)


def _sizes(manifest: Manifest, split: Split, versions: Sequence[Version]) -> Grid:
    counted, rows = kinds.of(manifest).nouns["Examples"], []
    labels = manifest.labels if kinds.of(manifest).one_pair else []
    for version in versions:
        weights = version.weights[split.rows.unit]
        shares = np.bincount(version.labels, weights, len(manifest.labels)) / weights.sum()
        sizes = float(np.count_nonzero(version.weights)), version.effective
        shown = [f"{share:.1%}" for share in shares[: len(labels)]]
        rows.append([f"{round(n):,}" for n in sizes] + shown)
    names = [counted, "Effective size", *(f"Share of {label}" for label in labels)]
    columns = {version.name: row for version, row in zip(versions, rows, strict=True)}
    return Grid("Size and label shares", pl.DataFrame({"Figure": names, **columns}))


def _bits(proof: Proof, kind: kinds.Kind) -> list[Block]:
    rows = [({"Source": kind.sources[name]}, bits) for name, bits in proof.bits.items()]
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
        Grid("Bits, with the differences", table, formats=dict.fromkeys(_VERSIONS, "z.3f")),
    ]


def _accuracy(proof: Proof, kind: kinds.Kind) -> Grid:
    counted = kind.nouns["Examples"]
    rows = [
        ({"Reads the": kind.sources[source], "Tested on": _PARTS[part], counted: a.n}, a)
        for (source, part), a in sorted(proof.accuracy.items(), key=lambda row: row[0][0] != "pair")
        if source == "pair" or part == "all"
    ]
    where = (
        f"the untouched {proof.tested_on} split" if proof.tested_on else "the original, by folds"
    )
    formats = dict.fromkeys(_VERSIONS, ".1%")
    return Grid(f"Accuracy on {where}", _table(rows, points=True), _SUBSETS, formats=formats)


def _cues(proof: Proof) -> list[Block]:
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


def sections(
    manifest: Manifest, split: Split, proof: Proof, findings: Sequence[Finding]
) -> list[Section]:
    sampled = f" The models saw a random {proof.sampled:.0%} of each version." * (proof.sampled < 1)
    lead: list[Block] = [
        Findings("Did the repair help?", findings),
        Text(_METHOD + sampled, "note"),
    ]
    return [
        Section("Findings", lead),
        Section("Rows and labels", [_sizes(manifest, split, proof.versions)]),
        Section("Usable information", _bits(proof, kinds.of(manifest))),
        Section("Models fitted on each version", [_accuracy(proof, kinds.of(manifest))]),
        Section("Cues", _cues(proof)),
    ]
