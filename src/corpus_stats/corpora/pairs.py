"""A whole corpus in memory, for commands that need no workspace."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from corpus_stats.corpora import corpus, locating
from corpus_stats.messages import log
from corpus_stats.settings.reading import Frame, Reading


class _InMemory(list[pl.DataFrame]):
    def add(self, frame: pl.DataFrame) -> None:
        self.append(frame)

    def finish(self) -> pl.LazyFrame:
        return pl.concat(self).lazy()


def read_pairs(
    sources: Sequence[str | Path | Frame], reading: Reading | None = None, wants_labels: bool = True
) -> pl.DataFrame:
    """The columns split, pair, pair_id, premise, hypothesis, label, score and metadata."""
    found, reading = locating.locate(sources), reading or Reading()
    groups = [
        corpus.read_group([part.sources for part in group], reading, lambda _: _InMemory())
        for group in corpus.groups_of(found, reading)
    ]
    whole = corpus.describe(found, [summaries for summaries, _ in groups], reading, wants_labels)
    for warning in whole.warnings:
        log.warning("%s", warning)
    label = pl.col("raw_label").replace_strict(whole.label_map, return_dtype=pl.String)
    splits = []
    for split, (group, value) in whole.places.items():
        rows = pl.concat(groups[group][1][value]).with_columns(label)
        splits.append(rows.select(split=pl.lit(split), pair=pl.int_range(pl.len())).hstack(rows))
    return pl.concat(splits).rename({"raw_label": "label"})
