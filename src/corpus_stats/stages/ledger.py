"""What became of every row that was read."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.schema import SIDES
from corpus_stats.stages.draft import Draft
from corpus_stats.stats.groups import label_correlations
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import with_labels, write


def _fingerprints(shard: File, label_map: File, sides: Sequence[str]) -> pl.DataFrame:
    """The two texts as one 64-bit hash, so that no corpus need be held in memory."""
    return (
        with_labels(shard, label_map)
        .select(
            texts=pl.struct(*SIDES).hash(),
            hypothesis=pl.col("hypothesis").hash(),
            label=pl.col("label").cast(pl.Categorical),
            empty=pl.any_horizontal(pl.col(sides).str.strip_chars() == ""),
        )
        .collect()
    )


def _hypotheses_keep_labels(frame: pl.DataFrame) -> bool:
    """Whether a hypothesis often comes with several premises, and keeps its label with all."""
    rows = (
        frame.drop_nulls("label")
        .unique("texts")
        .select(pl.col("hypothesis", "label").to_physical())
    )
    if rows["hypothesis"].is_duplicated().sum() * 2 <= len(rows):
        return False
    labels, groups = (rows[name].rank("dense").to_numpy() - 1 for name in ("label", "hypothesis"))
    return bool(label_correlations(labels, groups, int(labels.max()) + 1).min() > 0.5)


@stage(version=3)
def keep_ledger(
    out: Path, splits: list[list[File]], label_map: File, skipped: list[int], sides: Sequence[str]
) -> Facts:
    """A file for each split, named by its position."""
    frames = [
        pl.concat(_fingerprints(shard, label_map, sides) for shard in split) for split in splits
    ]
    once_a_split = pl.concat(
        [frame["texts"].unique() if frames[1:] else frame["texts"].clear() for frame in frames]
    )
    shared = once_a_split.filter(once_a_split.is_duplicated()).implode()
    for i, frame in enumerate(frames):
        texts = np.sort(frame["texts"].to_numpy())
        repeats = texts[1:][texts[1:] == texts[:-1]]
        repeated = frame.filter(pl.col("texts").is_in(pl.Series(repeats).implode()))
        disagree = pl.col("label").drop_nulls().n_unique().over("texts") > 1
        row = {
            "rows_read": len(frame) + skipped[i],
            "skipped": skipped[i],
            "kept": len(frame),
            "labelled": frame["label"].count(),
            "unlabelled": frame["label"].null_count(),
            "empty": int(frame["empty"].sum()),
            "duplicated": len(repeats),
            "conflicting": len(repeated.filter(disagree)),
            "shared": frame["texts"].is_in(shared).sum(),
        }
        write(pl.DataFrame([row]), out, str(i))
    return {"by_hypothesis": list(map(_hypotheses_keep_labels, frames))}


def add(audit: Draft) -> None:
    tables, splits = audit.tables, audit.splits
    shards = [tables.files("pairs", split.name) for split in splits]
    label_map = tables.file("label_map", splits[0].name)
    sides = ("hypothesis",) if audit.kind == "texts" else SIDES
    job = keep_ledger(shards, label_map, [len(split.skipped) for split in splits], sides)
    (ledger,) = audit.run("Looking for duplicates", [job])
    for i, split in enumerate(splits):
        tables.add("ledger", split.name, [ledger[str(i)]])
        if (
            ledger.facts["by_hypothesis"][i]
            and not audit.settings.group_column
            and audit.kind == "pairs"
        ):
            audit.warn(
                f"In {split.name!r}, most hypotheses come with several premises and keep their "
                "label. Grouped by premise, they count as independent and flatter the baselines. "
                f"Pass --group-column {shlex.quote(split.columns.get('hypothesis', 'COLUMN'))}."
            )
