"""A split's labelled pairs as arrays: what every test of a cue or a model starts from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from corpus_stats.schema import UNPARSED, in_label_order
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.examples import grouped_labels
from corpus_stats.stats.arrays import load, save
from corpus_stats.text.ragged import encoded
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, read_hits


@dataclass(frozen=True)
class Rows:
    pair: np.ndarray
    #: Positions among the corpus's labels.
    label: np.ndarray
    group: np.ndarray
    fold: np.ndarray
    cues: list[str]
    #: A row for each of `cues`, and a column for each pair.
    fired: np.ndarray

    def only(self, kept: np.ndarray) -> "Rows":
        if kept.all():
            return self
        # Unlike indexing, `compress` leaves each cue's row in one piece, which is far quicker.
        names = ("pair", "label", "group", "fold", "fired")
        return replace(self, **{name: getattr(self, name).compress(kept, -1) for name in names})


@dataclass(frozen=True)
class LabelledSplit:
    """The files behind `Rows`, as a stage's argument."""

    labels: list[str]
    ranking: File
    subsets: File
    groups: list[File]
    arrays: File

    def load(self) -> Rows:
        arrays = load(self.arrays.path)
        fired = np.unpackbits(arrays.pop("fired"), axis=1, count=len(arrays["pair"])).view(bool)
        return Rows(cues=arrays.pop("cues").tolist(), fired=fired, **arrays)

    def answers(self, predictions: list[File], rows: Rows) -> tuple[np.ndarray, list[str]]:
        """A model's answer to each row, or -1; and their names, the corpus's labels first."""
        shards = []
        for file in predictions:
            given = read(file).select("pair", "predicted").collect().drop_nulls()
            shards.append((given["pair"].to_numpy(), *encoded(given["predicted"])))
        more = {name for _, used, _ in shards for name in used} - {*self.labels, UNPARSED}
        names = [*self.labels, *in_label_order(more), UNPARSED]
        last = max(pair.max(initial=0) for pair in (rows.pair, *(own[0] for own in shards)))
        said = np.full(last + 1, -1, np.int32)
        for pair, used, answer in shards:
            said[pair] = used.cast(pl.Enum(names)).to_physical().to_numpy()[answer]
        return said[rows.pair], names

    def in_subsets(self) -> Iterator[tuple[str, "slice | np.ndarray"]]:
        """Each subset's name, and which of the rows are in it."""
        rank = read(self.ranking).select("rank").collect()["rank"]
        for subset, top in read(self.subsets).select("subset", "top").collect().iter_rows():
            yield subset, slice(None) if top is None else (rank <= top).arg_true().to_numpy()


def fired_matrix(hits: list[File], cues: Sequence[str], first: int, size: int) -> np.ndarray:
    """A row for each cue, and a column for each of `size` pairs from the pair `first`."""
    fired = np.zeros((len(cues), size), bool)
    position = pl.col("cue").cast(pl.Enum(cues), strict=False).to_physical()
    for file in hits if cues else ():
        found = read_hits([file]).with_columns(position).drop_nulls().collect()
        fired[found["cue"].to_numpy(), found["pair"].to_numpy() - first] = True
    return fired


@stage(version=2)
def gather_rows(
    out: Path, labels: list[str], ranking: File, cues: File, groups: list[File], hits: list[File]
) -> None:
    """The arrays of `Rows`, made once for the many stages that load them."""
    rows = grouped_labels(groups, ranking, labels)
    names = read(cues).filter(pl.col("unavailable_because").is_null()).collect()["cue"].to_list()
    fired = fired_matrix(hits, names, 0, read(groups).select(pl.len()).collect().item())
    packed = np.packbits(fired.take(rows["pair"].to_numpy(), axis=1), axis=1)
    columns: dict[str, Any] = {column.name: column.to_numpy() for column in rows}
    save(out / "rows.bin", {"cues": np.array(names, str), "fired": packed, **columns})


def labelled_splits(audit: AuditBuilder, splits: Iterable[str]) -> dict[str, LabelledSplit]:
    tables, labels = audit.tables, audit.labels
    jobs = {
        split: gather_rows(
            labels,
            tables.file("ranking", split),
            tables.file("cues", split),
            tables.files("groups", split),
            tables.files("cue_hits", split),
        )
        for split in splits
    }
    return {
        split: LabelledSplit(
            labels,
            tables.file("ranking", split),
            tables.file("subsets", split),
            tables.files("groups", split),
            gathered["rows"],
        )
        for split, gathered in zip(
            jobs, audit.run("Gathering the pairs", jobs.values()), strict=True
        )
    }
