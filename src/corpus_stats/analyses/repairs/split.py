"""A split's labelled rows as arrays, with the features that the run's own models saw."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from corpus_stats.analyses.information.stage import inputs_of
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.features import Features, cue_names, named_cues, prepared
from corpus_stats.stats.held_out import Labelled, Matrix
from corpus_stats.workspace.tables import read

#: What a repair may aim at.
SHORTCUTS = ("hypothesis", "cues")


@dataclass(frozen=True)
class Split:
    name: str
    features: Features
    pair: np.ndarray
    rows: Labelled
    #: The cues that make up the source "cues", and those that discovery added.
    named: list[str]
    discovered: list[str]
    #: The sources of information that this kind of corpus has.
    sources: list[str]

    def matrix(self, source: str | list[str]) -> Matrix:
        """These rows of a source of information, of "both" shortcuts, or of a list of cues."""
        from scipy import sparse

        if source == "both":
            parts = [sparse.csr_array(self.matrix(name), dtype=np.float32) for name in SHORTCUTS]
            return sparse.hstack(parts, format="csr")
        return self.features.matrix(self.named if source == "cues" else source, self.pair)

    def only(self, units: np.ndarray) -> "Split":
        kept = units[self.rows.unit]
        return replace(self, pair=self.pair[kept], rows=self.rows.only(kept))

    def units_with(self, pairs: pl.Series) -> np.ndarray:
        """Whether each unit has one of these pairs."""
        return np.bincount(self.rows.unit, np.isin(self.pair, pairs.to_numpy())) > 0


def compact(matrix: Matrix) -> Matrix:
    """Without the unused hashed columns, which would slow down each of many fits."""
    if isinstance(matrix, np.ndarray):
        return matrix
    return matrix[:, np.flatnonzero(np.bincount(matrix.indices, minlength=1) > 0)]


def labelled_splits(audit: AuditBuilder) -> dict[str, Split]:
    winning = audit.kind.winning_label
    correct = None if winning is None else audit.labels.index(winning)
    names, found = (
        (named_cues(audit), cue_names(audit, "discovered", "surface"), [*inputs_of(audit)]),
        {},
    )
    for name, features in prepared(audit).items():
        gold = read(audit.tables.files("examples", name)).drop_nulls("gold").select("example")
        table = features.table(pl.col("label") >= 0)
        table = table.join(gold.collect(), on="example", how="semi", maintain_order="left")
        group = (table["group_id"].rank("dense") - 1).cast(pl.Int64).to_numpy()
        labels, examples = (table[column].to_numpy() for column in ("label", "example"))
        rows = Labelled(labels, len(audit.labels), group, examples, correct)
        found[name] = Split(name, features, table["pair"].cast(pl.Int64).to_numpy(), rows, *names)
    return found
