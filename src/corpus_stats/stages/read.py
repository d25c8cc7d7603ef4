"""Reading a corpus into the workspace, as shards of bounded size."""

import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from itertools import takewhile
from pathlib import Path

import polars as pl

from corpus_stats.corpora import agreement, corpus, locating
from corpus_stats.corpora.records import Summary
from corpus_stats.corpora.splits import is_test
from corpus_stats.formats.source import Source
from corpus_stats.messages import log
from corpus_stats.schema import NO_PARTS, SIDES
from corpus_stats.settings.base import NAMED_SOURCES
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.settings.reading import Frame, Reading, ReadingWithPaths
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace import notes
from corpus_stats.workspace.cache import Facts, Output, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.manifest import Input, SplitInfo
from corpus_stats.workspace.runner import Runner
from corpus_stats.workspace.tables import scan

#: The most that a shard holds of the two texts, and of the other columns.
TEXT_BYTES, METADATA_BYTES = 16 * 2**20, 128 * 2**20


@dataclass(frozen=True)
class Ingested:
    splits: list[SplitInfo]
    #: By split, in row order: pair, pair_id, premise, hypothesis, raw_label, score, metadata.
    shards: dict[str, list[File]]
    #: Every raw_label in the corpus, to its stored label or to None for "unlabelled".
    label_map: dict[str, str | None]
    labels: list[str]
    inputs: list[Input]
    notes: list[str]
    warnings: list[str]
    #: The lines that show the first example as it was read.
    example: list[str]


@dataclass(frozen=True)
class _Hashed:
    source: Source | Frame
    content: File | Frame

    def cache_key(self) -> object:
        file = self.source
        if not isinstance(file, Source):
            return file
        return self.content, file.member, file.suffix, file.holds_labels, file.class_names


class _Shards:
    """Writes one split's rows as they come, so that memory holds about one shard."""

    def __init__(self, folder: Path, number: int, most_rows: int) -> None:
        self.folder, self.number, self.most_rows = folder, number, most_rows
        self.paths: list[Path] = []
        self.waiting, self.written = pl.DataFrame(), 0

    def add(self, frame: pl.DataFrame) -> None:
        self.waiting = self.waiting.vstack(frame) if self.waiting.height else frame
        while (rows := self._first_shard()) < self.waiting.height:
            self._write(rows)

    def finish(self) -> pl.LazyFrame:
        self._write(self.waiting.height)
        return scan(self.paths)

    def _first_shard(self) -> int:
        """How many of the waiting rows fit into one shard."""
        size = pl.col(*SIDES, "metadata").str.len_bytes().cast(pl.Int64).cum_sum()
        premise, hypothesis, metadata = self.waiting.head(self.most_rows).select(size)
        fits = (premise + hypothesis <= TEXT_BYTES) & (metadata <= METADATA_BYTES)
        count = max(1, int(fits.sum()))
        if "option" in self.waiting:  # An item's options stay together.
            count += (
                self.waiting["option"]
                .slice(count)
                .append(pl.Series([0], dtype=pl.Int32))
                .index_of(0)
                or 0
            )
        return count

    def _write(self, count: int) -> None:
        rows, self.waiting = self.waiting.head(count), self.waiting.slice(count)
        pair = pl.int_range(pl.len()) + self.written
        self.written += count
        self.paths.append(self.folder / f"{self.number}-{len(self.paths):05}.parquet")
        # In one chunk, so that the bytes do not depend on how the rows arrived.
        rows = rows.select(pair.alias("pair"), pl.all()).rechunk()
        rows.write_parquet(self.paths[-1], compression="snappy", statistics=False)


@stage(version=5)
def read(folder: Path, parts: list[list[_Hashed]], reading: Reading, shard_rows: int) -> Facts:
    """Read the files of one split, or those with a split column."""
    sources = [[file.source for file in part] for part in parts]
    summaries, splits = corpus.read_group(
        sources, reading, lambda number: _Shards(folder, number, shard_rows)
    )
    return {
        "summaries": [asdict(summary) for summary in summaries],
        "shards": {value: [path.stem for path in s.paths] for value, s in splits.items()},
    }


def ingest(settings: CorpusSettings, runner: Runner) -> Ingested:
    """Read every source, or find that the same bytes were read the same way before."""
    found, file_at = locating.locate(settings.sources, settings.labels), cache(File.at)
    if settings.by != NO_PARTS:
        found = locating.with_subjects(found, one_split=bool(settings.split))
    parts = corpus.groups_of(found, settings)
    groups = [
        [
            [_Hashed(s, file_at(s.path) if isinstance(s, Source) else s) for s in p.sources]
            for p in g
        ]
        for g in parts
    ]
    # Labels are named after reading, so that naming them anew reads nothing again.
    fields = {name: getattr(settings, name) for name in Reading.model_fields}
    fields |= {"label_names": None, "minus_one": None, "split": settings.split and "any"}
    # A file of labels is among its part's sources, and so is known by its content.
    fields["labels"] = ()
    named = (settings.by, settings.group_column, settings.votes_column)
    paths = [name for name in named if name and "." in name]
    reading = ReadingWithPaths.model_validate(fields | {"paths": paths})

    def read_groups(readings: dict[int, Reading]) -> list[tuple[list[Summary], Output]]:
        jobs = [read(groups[n], own, settings.shard_rows) for n, own in readings.items()]
        done = runner.run("Reading", jobs)
        return [(list(map(Summary.restored, own.facts["summaries"])), own) for own in done]

    summaries, outputs = zip(*agreement.read_alike(parts, reading, read_groups), strict=True)
    whole = corpus.describe(found, summaries, settings)
    shards = {
        split: [outputs[group][name] for name in outputs[group].facts["shards"][value]]
        for split, (group, value) in whole.places.items()
    }
    inputs = []
    for n, group in enumerate(groups):
        names = {value: split for split, (own, value) in whole.places.items() if own == n}
        for part, summary in zip(group, summaries[n], strict=True):
            how, splits = (
                corpus.how_read(summary),
                {value: names[value] for value in summary.splits},
            )
            for file in part:
                title, sha256 = file.source.title, file.content.sha256
                inputs.append(Input(name=title, sha256=sha256, how=how, splits=splits))
                if isinstance(file.source, Source):
                    notes.remember_place(runner.workspace, sha256, title, file.source.path)
    return Ingested(
        whole.splits,
        shards,
        whole.label_map,
        whole.labels,
        inputs,
        whole.notes,
        whole.warnings,
        whole.example,
    )


def default_name(sources: Sequence[str] | Sequence[Frame]) -> str:
    """A valid corpus name, from the file or folder, or from what several files' names share."""
    if isinstance(sources[0], Frame):
        return "table"
    if sources[0] in NAMED_SOURCES:
        return sources[0]
    paths = [Path(os.path.abspath(Path(str(s)).expanduser())) for s in sources]  # noqa: PTH100
    names = [locating.corpus_name(path) for path in paths]
    name = names[0]
    if len(set(names)) > 1:
        words = zip(*(re.findall(r"[^\W_]+|.", name) for name in names), strict=False)
        shared = takewhile(lambda column: len(set(column)) == 1, words)
        name = "".join(column[0] for column in shared) or paths[0].parent.name
    name = re.sub(r"[^\w.+-]+", "-", name)[:100].strip(".+-_")
    return f"{name or 'corpus'}{'-corpus' * (name.lower() == 'index')}"


def add(audit: AuditBuilder) -> None:
    if "snli" in audit.settings.sources:
        audit.runner.fetch("snli")
    first_job = len(audit.runner.jobs)
    corpus = ingest(audit.settings, audit.runner)
    audit.jobs += audit.runner.jobs[first_job:]
    audit.inputs, audit.splits = corpus.inputs, corpus.splits
    audit.labels, audit.label_map = corpus.labels, corpus.label_map
    audit.note(*corpus.notes)
    for line in corpus.example:
        log.info("%s", line)
    audit.warn(*corpus.warnings)
    if audit.splits[1:] and (training := audit.training) and is_test(training):
        audit.warn(
            f"Cues are discovered and baselines are fitted on {training!r}, although it is a test "
            "set, since it has the most labels and no split named train has any. To learn from "
            "another split, put train in its file's name or in a split column."
        )
    for split, shards in corpus.shards.items():
        audit.tables.add("pairs", split, shards)
