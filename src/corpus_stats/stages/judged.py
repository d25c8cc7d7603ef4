"""A split's labelled pairs as arrays: what every test of a cue or a model starts from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from corpus_stats.schema import UNPARSED, in_label_order
from corpus_stats.stages.draft import Draft
from corpus_stats.stages.groups import grouped_labels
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
        columns = {name: getattr(self, name)[kept] for name in ("pair", "label", "group", "fold")}
        return replace(self, fired=self.fired[:, kept], **columns)


@dataclass(frozen=True)
class Judged:
    """The files behind `Rows`, as a stage's argument."""

    labels: list[str]
    ranking: File
    subsets: File
    cues: File
    groups: list[File]
    hits: list[File]

    def load(self) -> Rows:
        rows = grouped_labels(self.groups, self.ranking, self.labels)
        available = read(self.cues).filter(pl.col("unavailable_because").is_null())
        cues, pair = available.collect()["cue"].to_list(), rows["pair"].to_numpy()
        size = read(self.groups).select(pl.len()).collect().item()
        fired = fired_matrix(self.hits, cues, 0, size)
        label, group, fold = (rows[name].to_numpy() for name in ("label", "group", "fold"))
        return Rows(pair, label, group, fold, cues, fired.take(pair, axis=1))

    def answers(self, predictions: list[File], rows: Rows) -> tuple[np.ndarray, list[str]]:
        """A model's answer to each row, or -1; and their names, the corpus's labels first."""
        given = read(predictions).select("pair", pl.col("predicted").cast(pl.Categorical))
        pairs = pl.LazyFrame({"pair": rows.pair})
        said = pairs.join(given, on="pair", how="left", maintain_order="left").collect()[
            "predicted"
        ]
        more = set(said.unique().drop_nulls()) - {*self.labels, UNPARSED}
        names = [*self.labels, *in_label_order(more), UNPARSED]
        return said.cast(pl.Enum(names)).to_physical().cast(pl.Int32).fill_null(
            -1
        ).to_numpy(), names


def fired_matrix(hits: list[File], cues: Sequence[str], first: int, size: int) -> np.ndarray:
    """A row for each cue, and a column for each of `size` pairs from the pair `first`."""
    fired = np.zeros((len(cues), size), bool)
    position = pl.col("cue").cast(pl.Enum(cues), strict=False).to_physical()
    for file in hits if cues else ():
        found = read_hits([file]).with_columns(position).drop_nulls().collect()
        fired[found["cue"].to_numpy(), found["pair"].to_numpy() - first] = True
    return fired


def judged_files(audit: Draft, split: str) -> Judged:
    tables = audit.tables
    return Judged(
        audit.labels,
        tables.file("ranking", split),
        tables.file("subsets", split),
        tables.file("cues", split),
        tables.files("groups", split),
        tables.files("cue_hits", split),
    )
