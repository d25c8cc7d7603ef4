"""The stored tables of one corpus, while its manifest is being built or after it is read."""

import functools
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from corpus_stats.workspace import store
from corpus_stats.workspace.cache import Output
from corpus_stats.workspace.files import File, strict_stamp
from corpus_stats.workspace.manifest import Entry, Manifest

#: The files of one shard, by table.
ShardFiles = dict[str, File]
_PER_SHARD = ("pairs", "vocabulary", "premise", "hypothesis", "features")
_TINY = 32_000


@dataclass(frozen=True)
class InMemory:
    """A frame as a stage's argument, known by its content."""

    frame: pl.DataFrame

    def cache_key(self) -> str:
        return hashlib.sha256(self.frame.write_ndjson().encode()).hexdigest()


@dataclass(frozen=True)
class Result:
    """A manifest as a stage's argument: known by what it says, not by when or where it was made."""

    manifest: Manifest

    def cache_key(self) -> list[object]:
        said = self.manifest.model_dump(exclude={"created", "files", "jobs", "previous"})
        files = [(e.table, e.split, e.model or "", e.sha256) for e in self.manifest.files]
        # A stable sort keeps the shards of each table in order.
        return [said, sorted(files, key=lambda file: file[:3])]


@dataclass
class Tables:
    workspace: Path
    entries: list[Entry] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._indexed, self._count = self.entries, 0
        self._index: dict[tuple[str, str, str | None], list[Entry]] = {}

    def add(self, table: str, split: str, files: Iterable[File], model: str | None = None) -> None:
        """Add files to a table: one, or one for each shard."""
        for shard, file in enumerate(files):
            entry = store.entry(self.workspace, file, table, split, model)
            self.entries.append(entry.model_copy(update={"shard": shard}))

    def add_outputs(self, split: str, outputs: Iterable[Output], model: str | None = None) -> None:
        """Add each file to the table that it is named after."""
        for table, files in by_name(outputs).items():
            self.add(table, split, files, model)

    def drop(self, *tables: str) -> None:
        """Forget these tables, which are about to be made again."""
        self.entries = [entry for entry in self.entries if entry.table not in tables]

    def files(self, table: str, split: str, model: str | None = None) -> list[File]:
        return [store.file_of(self.workspace, entry) for entry in self._of(table, split, model)]

    def _of(self, table: str, split: str, model: str | None = None) -> list[Entry]:
        """Entries are only ever appended, or replaced as a whole, so an index can keep up."""
        if self._indexed is not self.entries:
            self._indexed, self._count, self._index = self.entries, 0, {}
        for entry in self.entries[self._count :]:
            self._index.setdefault((entry.table, entry.split, entry.model), []).append(entry)
        self._count = len(self.entries)
        return self._index.get((table, split, model), [])

    def file(self, table: str, split: str) -> File:
        return self.files(table, split)[0]

    def shards(self, split: str, *more: str) -> list[ShardFiles]:
        columns = {table: self.files(table, split) for table in (*_PER_SHARD, *more)}
        return [
            {table: files[i] for table, files in columns.items() if files}
            for i in range(len(columns["pairs"]))
        ]

    def hits(self, split: str) -> list[list[File]]:
        """Each shard's cue hits: a file for each group of cues."""
        found: list[list[File]] = [[] for _ in self.files("pairs", split)]
        for entry in self._of("cue_hits", split):
            found[entry.shard].append(store.file_of(self.workspace, entry))
        return found


def by_name(outputs: Iterable[Output]) -> dict[str, list[File]]:
    """The files of several jobs, in their order, under the names that they share.

    A job that writes several shards of one table numbers them, as in groups-00001.
    """
    found: dict[str, list[File]] = {}
    for output in outputs:
        for name, file in output.files.items():
            found.setdefault(name.partition("-")[0], []).append(file)
    return found


def paths(files: ShardFiles) -> dict[str, Path]:
    return {table: file.path for table, file in files.items()}


def scan(path: Path | Iterable[Path]) -> pl.LazyFrame:
    """Cached Parquet, whatever characters the workspace's path holds."""
    found = [path] if isinstance(path, Path) else list(path)
    if len(found) == 1 and (now := strict_stamp(found[0]))[0] < _TINY:
        return _kept(found[0], *now).lazy()
    return pl.scan_parquet(found, glob=False, hive_partitioning=False)


@functools.lru_cache(1024)
def _kept(path: Path, *stamp: int) -> pl.DataFrame:
    """Many jobs read the same tiny file, and opening it costs more than their work."""
    return pl.read_parquet(path, glob=False, hive_partitioning=False)


def read(files: File | Iterable[File]) -> pl.LazyFrame:
    return scan(files.path if isinstance(files, File) else [file.path for file in files])


def read_hits(files: list[File]) -> pl.LazyFrame:
    """pair and cue. A split may have no cue that can be measured, and so no files."""
    blank = pl.LazyFrame(schema={"pair": pl.Int64, "cue": pl.String})
    return read(files).select("pair", "cue") if files else blank


def with_labels(pairs: File | Iterable[File], label_map: File) -> pl.LazyFrame:
    """Pairs with their gold label in place of the file's spelling of it."""
    mapping = dict(read(label_map).collect().iter_rows())
    label = pl.col("raw_label").replace_strict(mapping, return_dtype=pl.String)
    return read(pairs).with_columns(label=label).drop("raw_label")


def write(frame: pl.DataFrame, folder: Path, table: str) -> None:
    # LZ4 writes twice as fast as the default.
    frame.write_parquet(folder / f"{table}.parquet", compression="lz4", row_group_size=131_072)
