"""Metadata as cues: does a row's annotator, source or genre give its label away?"""

from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.analyses.metadata import votes
from corpus_stats.errors import listing
from corpus_stats.schema import FEW_PAIRS, MANY_LABELS
from corpus_stats.stages import fields
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.examples import grouped_labels
from corpus_stats.stats import groups, ngram_tests
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write

MOST_VALUES = 1_000
#: A field that spells the row's label this far from chance towards always is a vote or a copy.
_RESTATES = 0.5
#: A JSON list or object, and not a value such as [deleted].
_NESTED = r"""^(\[\s*(["'\d\[{-].*|null.*|true.*|false.*)?\]|\{\s*(["'].*)?\})$"""
_SAMPLE = 5_000


def _coded(pairs: list[File], names: list[str]) -> dict[str, pl.Series]:
    """The fields that hold single values, and not too many different ones, for every row."""
    found: dict[str, list[pl.Series]] = {name: [] for name in names}
    shards = (read(file).select("metadata") for file in pairs)
    # A first look at a few rows spares reading ids and parses in full.
    for i, rows in enumerate([read(pairs[0]).select("metadata").head(_SAMPLE), *shards]):
        if not found:
            break
        for cells in fields.values(rows.collect()["metadata"], list(found)):
            parts = found[cells.name]
            if cells.n_unique() - cells.has_nulls() > MOST_VALUES:
                del found[cells.name]
            elif i:
                parts.append(cells.str.strip_chars().replace("", None).cast(pl.Categorical))
    whole = {name: pl.concat(parts) for name, parts in found.items()}
    return {name: cells for name, cells in whole.items() if _are_few_and_single(cells)}


def _are_few_and_single(cells: pl.Series) -> bool:
    values = cells.drop_nulls().unique().cast(pl.String)
    return len(values) <= MOST_VALUES and values.str.contains(_NESTED).sum() * 2 <= len(values)


def _restates(cells: pl.DataFrame, labels: list[str], spellings: dict[str, str | None]) -> bool:
    """Whether a field is the label under other names, or someone's vote for it."""
    values, n = cells["value"].n_unique(), cells["n_both"].sum()
    if len(cells) == values == cells["label"].n_unique() == len(labels):
        return True
    agreeing = sum(
        n_both
        for value, label, n_both in cells.select("value", "label", "n_both").iter_rows()
        if votes.label_spelt(value, spellings, labels) == labels[label]
    )
    chance = np.square(np.bincount(cells["label"], cells["n_both"]) / int(n)).sum()
    return bool(agreeing / n > chance + _RESTATES * (1 - chance))


@stage(version=3)
def judge_metadata(
    out: Path,
    pairs: list[File],
    names: list[str],
    group_files: list[File],
    ranking: File,
    label_map: File,
    labels: list[str],
    n_splits: int,
) -> Facts:
    rows, spellings = grouped_labels(group_files, ranking, labels), votes.spellings_of(label_map)
    correlations = pl.Series(
        groups.label_correlations(rows["label"].to_numpy(), rows["group"].to_numpy(), len(labels))
    )
    rates = pl.Series(np.bincount(rows["label"], minlength=len(labels)) / len(rows))
    frames, left_out = [], []
    for name, column in _coded(pairs, names).items():
        own = rows.with_columns(value=column[rows["pair"]]).drop_nulls("value")
        by_group = own.group_by("value", "group").agg(n=pl.len().cast(pl.Int64))
        sizes = by_group.group_by("value").agg(n_cue=pl.sum("n"), squares=pl.col("n").pow(2).sum())
        if (sizes["n_cue"] < FEW_PAIRS).all() or (sizes["n_cue"] == len(rows)).all():
            continue
        cells = own.group_by("value", "label").agg(n_both=pl.len().cast(pl.Int64))
        if _restates(cells, labels, spellings):
            left_out.append(name)
            continue
        every = sizes.join(rows.select("label").unique(), how="cross")
        how = "left" if len(labels) <= MANY_LABELS else "inner"
        cells = every.join(cells, on=["value", "label"], how=how)  # type: ignore[arg-type]
        frames.append(cells.with_columns(pl.col("n_both").fill_null(0), field=pl.lit(name)))
    if frames:
        cells = pl.concat(frames).cast({"value": pl.String}).sort("field", "value", "label")
        cells = cells.with_columns(
            design_effect=groups.design_effect(
                pl.col("n_cue"), pl.col("squares"), correlations[cells["label"]]
            ),
            base_rate=rates[cells["label"]],
            label=pl.Series(labels)[cells["label"]],
        )
        n_tests = cells.n_unique(["field", "value"]) * len(labels) * n_splits
        write(ngram_tests.tested(cells, n_tests).drop("squares", "design_effect"), out, "metadata")
    note = f"Not tested as cues, since they only restate the label: {listing(left_out)}."
    return {"notes": [note] * bool(left_out)}


def add(audit: AuditBuilder) -> None:
    tables = audit.tables
    for split in audit.splits:
        voting = votes.usual_columns(split) * bool(tables.files("votes", split.name))
        ours = [*voting, *([fields.WEIGHT] if fields.is_weighted(tables, split) else [])]
        names = [name for name in fields.fields_of(split) if name not in ours]
        if split.labelled and names:
            pairs, group_files = (tables.files(name, split.name) for name in ("pairs", "groups"))
            ranking, label_map = (
                tables.file(name, split.name) for name in ("ranking", "label_map")
            )
            job = judge_metadata(
                pairs,
                names,
                group_files,
                ranking,
                label_map,
                audit.labels,
                audit.splits_tested_with(split.name),
            )
            audit.store(f"Testing the metadata of {split.name}", split.name, [job])
