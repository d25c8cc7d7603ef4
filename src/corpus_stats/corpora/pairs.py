"""A whole corpus in memory, for commands that need no workspace."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from corpus_stats.corpora import corpus, locating, named
from corpus_stats.corpora.records import Summary, read_records
from corpus_stats.messages import log
from corpus_stats.settings.reading import Reading


def read_pairs(sources: Sequence[str | Path], reading: Reading = Reading()) -> pl.DataFrame:  # noqa: B008
    """The columns split, pair, pair_id, premise, hypothesis, label, score and metadata."""
    found = locating.locate([named.located(source) for source in sources])
    frames: dict[str, list[pl.DataFrame]] = {}
    summaries = []
    for group in corpus.groups_of(found, reading):
        summaries.append([Summary() for _ in group])
        for part, summary in zip(group, summaries[-1], strict=True):
            for value, frame in read_records(part.sources, reading, summary):
                frames.setdefault(corpus.split_name(value, group, reading), []).append(frame)
    whole = corpus.describe(found, summaries, reading)
    for warning in whole.warnings:
        log.warning("%s", warning)
    splits = []
    for info in whole.splits:
        frame = pl.concat(frames[info.name])
        if repeated := corpus.repeated_ids(frame.lazy()):
            log.warning("In the split %r, %s", info.name, repeated)
        splits.append(
            frame.select(
                pl.lit(info.name).alias("split"),
                pl.int_range(pl.len()).alias("pair"),
                "pair_id",
                "premise",
                "hypothesis",
                pl.col("raw_label")
                .replace_strict(whole.label_map, return_dtype=pl.String)
                .alias("label"),
                "score",
                "metadata",
            )
        )
    return pl.concat(splits)
