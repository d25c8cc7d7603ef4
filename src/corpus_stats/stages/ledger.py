"""What became of every row that was read."""

from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.schema import SIDES
from corpus_stats.stages.draft import Draft
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import with_labels, write


def _fingerprints(shard: File, label_map: File) -> pl.DataFrame:
    """The two texts as one 64-bit hash, so that no corpus need be held in memory."""
    return (
        with_labels(shard, label_map)
        .select(
            texts=pl.struct(*SIDES).hash(),
            premise=pl.col("premise").hash(),
            label=pl.col("label").cast(pl.Categorical),
            empty=pl.any_horizontal(pl.col(SIDES).str.strip_chars() == ""),
        )
        .collect()
    )


def _design_effect(frame: pl.DataFrame) -> float:
    """How far shared premises inflate the variance of a label's share: 1 if they do not at all.

    It is Kish's 1 + (m - 1) * rho, where m is the mean size of a pair's group, and rho is how much
    more often than by chance two pairs of one premise have one label.
    """
    labelled = frame.drop_nulls("label")
    premises = labelled["premise"].to_numpy()
    labels = labelled["label"].to_physical().to_numpy().astype(np.uint64)

    def matches(keys: np.ndarray) -> float:
        """Ordered pairs of rows with equal keys, each row with itself included."""
        return float(np.square(np.unique(keys, return_counts=True)[1]).sum())

    n = len(labelled)
    if n == 0 or (chance := matches(labels) / n**2) == 1:
        return 1.0
    together, agreeing = matches(premises) - n, matches(premises + labels) - n
    return round(1 + (agreeing - chance * together) / (1 - chance) / n, 3)


@stage(version=2)
def keep_ledger(out: Path, splits: list[list[File]], label_map: File, skipped: list[int]) -> Facts:
    """A file for each split, named by its position, and each split's design effect."""
    frames = [pl.concat(_fingerprints(shard, label_map) for shard in split) for split in splits]
    for i, frame in enumerate(frames):
        texts = np.sort(frame["texts"].to_numpy())
        repeats = texts[1:][texts[1:] == texts[:-1]]
        repeated = frame.filter(pl.col("texts").is_in(pl.Series(repeats).implode()))
        disagree = pl.col("label").drop_nulls().n_unique().over("texts") > 1
        shared = np.zeros(len(texts), bool)
        for other in frames[:i] + frames[i + 1 :]:
            shared |= np.isin(texts, other["texts"].to_numpy())
        row = {
            "rows_read": len(frame) + skipped[i],
            "skipped": skipped[i],
            "kept": len(frame),
            "labelled": frame["label"].count(),
            "unlabelled": frame["label"].null_count(),
            "empty": int(frame["empty"].sum()),
            "duplicated": len(repeats),
            "conflicting": len(repeated.filter(disagree)),
            "shared": int(shared.sum()),
        }
        write(pl.DataFrame([row]), out, str(i))
    return {"design_effects": [_design_effect(frame) for frame in frames]}


def add(audit: Draft) -> None:
    tables, splits = audit.tables, audit.splits
    shards = [tables.files("pairs", split.name) for split in splits]
    label_map = tables.file("label_map", splits[0].name)
    job = keep_ledger(shards, label_map, [len(split.skipped) for split in splits])
    (ledger,) = audit.run("Looking for duplicates", [job])
    for i, split in enumerate(splits):
        tables.add("ledger", split.name, [ledger[str(i)]])
        if (effect := ledger.facts["design_effects"][i]) >= 2:
            audit.warn(
                f"In {split.name!r}, pairs that share a premise tend to share a label, so they "
                f"hold the evidence of about {split.labelled / effect:,.0f} independent pairs. "
                "Intervals are too narrow and tests too eager, most of all for premise words."
            )
