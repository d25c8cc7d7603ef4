"""Reading a corpus into the workspace, as shards of a fixed number of rows."""

import os
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import takewhile
from pathlib import Path

import polars as pl

from corpus_stats.corpora import corpus, locating, named
from corpus_stats.corpora.records import Summary, read_records
from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats.source import Source
from corpus_stats.settings.base import NAMED_SOURCES
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.settings.reading import Reading
from corpus_stats.stages.draft import Draft
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File, stamp
from corpus_stats.workspace.manifest import Input, SplitInfo
from corpus_stats.workspace.runner import Runner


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


@dataclass(frozen=True)
class _Hashed:
    source: Source
    sha256: str
    #: Size and modification time from before the hash was taken.
    stamp: tuple[int, int]

    def cache_key(self) -> tuple[str, str | None, str]:
        return self.sha256, self.source.member, self.source.suffix


class _Shards:
    """Writes one split's rows as they come, so that memory holds about one shard."""

    def __init__(self, folder: Path, number: int, size: int) -> None:
        self.folder, self.number, self.size = folder, number, size
        self.paths: list[Path] = []
        self.waiting = pl.DataFrame()

    def add(self, frame: pl.DataFrame) -> None:
        self.waiting = self.waiting.vstack(frame) if self.waiting.height else frame
        while self.waiting.height >= self.size:
            self.write()

    def write(self) -> None:
        rows, self.waiting = self.waiting.head(self.size), self.waiting.slice(self.size)
        if rows.height:
            pair = pl.int_range(pl.len()) + len(self.paths) * self.size
            self.paths.append(self.folder / f"{self.number}-{len(self.paths):05}.parquet")
            # In one chunk, so that the bytes do not depend on how the rows arrived.
            rows = rows.select(pair.alias("pair"), pl.all()).rechunk()
            rows.write_parquet(self.paths[-1], compression="snappy", statistics=False)


@stage(version=1)
def read(folder: Path, parts: list[list[_Hashed]], reading: Reading, shard_rows: int) -> Facts:
    """Read the files of one split, or those with a split column."""
    summaries = [Summary() for _ in parts]
    splits: dict[str, _Shards] = {}
    for part, summary in zip(parts, summaries, strict=True):
        for value, frame in read_records([file.source for file in part], reading, summary):
            splits.setdefault(value, _Shards(folder, len(splits), shard_rows)).add(frame)
        # Otherwise the new rows would be kept for ever under the old content's key.
        if changed := [f.source for f in part if stamp(f.source.path) != f.stamp]:
            raise CorpusStatsError(f"{changed[0]} changed while it was being read. Run again.")
    for shards in splits.values():
        shards.write()
    return {
        "summaries": [asdict(summary) for summary in summaries],
        "shards": {value: [path.stem for path in s.paths] for value, s in splits.items()},
        "repeated_ids": {
            value: corpus.repeated_ids(
                pl.scan_parquet(s.paths, glob=False, hive_partitioning=False)
            )
            for value, s in splits.items()
        },
    }


def ingest(settings: CorpusSettings, runner: Runner) -> Ingested:
    """Read every source, or find that the same bytes were read the same way before."""
    found = locating.locate([named.located(source) for source in settings.sources])
    groups = corpus.groups_of(found, settings)
    parts = [part for group in groups for part in group]
    paths = dict.fromkeys(source.path for part in parts for source in part.sources)
    stamps = {path: stamp(path) for path in paths if path.exists()}
    hashes = {path: File.at(path).sha256 for path in paths}
    # Labels are named after reading, so that naming them anew reads nothing again.
    fields = {name: getattr(settings, name) for name in Reading.model_fields}
    reading = Reading.model_validate(
        fields | {"label_names": None, "split": settings.split and "any"}
    )
    files = [
        [[_Hashed(s, hashes[s.path], stamps[s.path]) for s in part.sources] for part in g]
        for g in groups
    ]
    outputs = runner.run("Reading", [read(group, reading, settings.shard_rows) for group in files])
    summaries = [list(map(Summary.restored, output.facts["summaries"])) for output in outputs]
    whole = corpus.describe(found, summaries, settings)
    shards, warnings = {}, list(whole.warnings)
    for group, output in zip(groups, outputs, strict=True):
        for value, names in output.facts["shards"].items():
            split = corpus.split_name(value, group, settings)
            shards[split] = [output[name] for name in names]
            if repeated := output.facts["repeated_ids"][value]:
                warnings.append(f"In the split {split!r}, {repeated}")
    inputs = [
        Input(
            name=f"{source.path.name}/{source.member}" if source.member else source.name,
            sha256=hashes[source.path],
            how=corpus.how_read(summary),
        )
        for part, summary in zip(parts, (s for group in summaries for s in group), strict=True)
        for source in part.sources
    ]
    shards = {split.name: shards[split.name] for split in whole.splits}
    return Ingested(
        whole.splits, shards, whole.label_map, whole.labels, inputs, whole.notes, warnings
    )


def default_name(sources: Sequence[str]) -> str:
    """A valid corpus name, from the file or folder, or from what several files' names share."""
    if sources[0] in NAMED_SOURCES:
        return sources[0]
    paths = [Path(os.path.abspath(Path(source).expanduser())) for source in sources]  # noqa: PTH100
    names = [locating.corpus_name(path) for path in paths]
    name = names[0]
    if len(set(names)) > 1:
        words = zip(*(re.findall(r"[^\W_]+|.", name) for name in names), strict=False)
        shared = takewhile(lambda column: len(set(column)) == 1, words)
        name = "".join(column[0] for column in shared) or paths[0].parent.name
    name = re.sub(r"[^\w.+-]+", "-", name)[:100].strip(".+-_")
    return f"{name or 'corpus'}{'-corpus' * (name.lower() == 'index')}"


def add(audit: Draft) -> None:
    if "snli" in audit.settings.sources:
        audit.runner.fetch("snli")
    first_job = len(audit.runner.jobs)
    corpus = ingest(audit.settings, audit.runner)
    audit.jobs += audit.runner.jobs[first_job:]
    audit.inputs, audit.splits = corpus.inputs, corpus.splits
    audit.labels, audit.label_map = corpus.labels, corpus.label_map
    audit.note(*corpus.notes)
    audit.warn(*corpus.warnings)
    for split, shards in corpus.shards.items():
        audit.tables.add("pairs", split, shards)
