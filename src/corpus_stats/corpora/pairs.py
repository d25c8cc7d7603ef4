"""A whole corpus in memory, for commands that need no workspace."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from corpus_stats.corpora import agreement, corpus, locating
from corpus_stats.corpora.records import Summary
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
    reading = reading or Reading()
    found = locating.locate(sources, reading.labels)
    parts = corpus.groups_of(found, reading)

    def read(readings: dict[int, Reading]) -> list[tuple[list[Summary], dict[str, _InMemory]]]:
        return [
            corpus.read_group([part.sources for part in parts[n]], own, lambda _: _InMemory())
            for n, own in readings.items()
        ]

    groups = agreement.read_alike(parts, reading, read)
    whole = corpus.describe(found, [summaries for summaries, _ in groups], reading, wants_labels)
    for line in whole.example:
        log.info("%s", line)
    for warning in whole.warnings:
        log.warning("%s", warning)
    label = pl.col("raw_label").replace_strict(whole.label_map, return_dtype=pl.String)
    splits = []
    for split, (group, value) in whole.places.items():
        rows = pl.concat(groups[group][1][value]).with_columns(label)
        splits.append(rows.select(split=pl.lit(split), pair=pl.int_range(pl.len())).hstack(rows))
    return pl.concat(splits).rename({"raw_label": "label"})
