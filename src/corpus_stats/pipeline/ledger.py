"""What became of every row that was read."""

from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.pipeline.tables import with_labels, write
from corpus_stats.schema import SIDES
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File


def _fingerprints(shard: File, label_map: File) -> pl.DataFrame:
    """The two texts as one 64-bit hash, so that no corpus need be held in memory."""
    return (
        with_labels(shard, label_map)
        .select(
            texts=pl.struct(*SIDES).hash(),
            label=pl.col("label").cast(pl.Categorical),
            empty=pl.any_horizontal(pl.col(SIDES).str.strip_chars() == ""),
        )
        .collect()
    )


@stage(version=1)
def keep_ledger(out: Path, splits: list[list[File]], label_map: File, skipped: list[int]) -> None:
    """A file for each split, named by its position."""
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
