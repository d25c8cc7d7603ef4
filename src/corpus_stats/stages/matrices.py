"""The prepared features, read back as the rows and matrices that a linear model takes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from corpus_stats.schema import FOLDS
from corpus_stats.stages.embed import EMBEDDED, Vectors
from corpus_stats.stats.arrays import load
from corpus_stats.stats.linear import HASHED_FEATURES
from corpus_stats.workspace.cache import Output

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FEWEST_TRAINING_PAIRS = 30
OVERLAP_BINS = 20
#: A source of words is named by a string, and a set of cues by their names.
Input = str | list[str]


class Rows(NamedTuple):
    pair: np.ndarray
    example: np.ndarray
    group_id: np.ndarray
    fold: np.ndarray
    #: A position among the corpus's labels, or -1.
    label: np.ndarray

    def only(self, kept: np.ndarray) -> "Rows":
        return Rows(*(column[kept] for column in self))


def _rows_of(arrays: dict[str, np.ndarray], name: str, rows: np.ndarray) -> "csr_array":
    from scipy.sparse import csr_array

    columns, starts = arrays[name], arrays[f"{name}_starts"]
    ones = np.ones(len(columns), np.int8)
    return csr_array((ones, columns, starts), (len(starts) - 1, HASHED_FEATURES))[rows]


@dataclass(frozen=True)
class Features:
    """A split's prepared shards, or some of them."""

    shards: list[Output]
    #: Each shard's embeddings, where the run has an encoder.
    vectors: Sequence[Vectors] = ()

    def apart(self) -> list["Features"]:
        return [Features([own], self.vectors[n : n + 1]) for n, own in enumerate(self.shards)]

    @property
    def cells(self) -> list[tuple[int, int, int]]:
        """fold, label and how many labelled pairs have them. Rows of equal keys add up."""
        return [cell for shard in self.shards for cell in shard.facts["cells"]]

    @property
    def can_be_fitted(self) -> bool:
        cells = self.cells
        outside = ({label for fold, label, _ in cells if fold != held} for held in range(FOLDS))
        enough = sum(n for _, _, n in cells) >= FEWEST_TRAINING_PAIRS
        return enough and all(len(labels) > 1 for labels in outside)

    def rows(self, labelled: bool = True, every: int = 1) -> Rows:
        """About one in `every`, by a hash of its position: corpora often cycle through labels."""
        found = []
        for shard in self.shards:
            arrays = load(shard["features"].path)
            rows = Rows(*(arrays[f"row_{name}"] for name in Rows._fields))
            drawn = (rows.pair.astype(np.uint32) * np.uint32(2_654_435_761) >> 16) % every == 0
            found.append(
                rows.only(np.flatnonzero(drawn & (rows.label >= 0) if labelled else drawn))
            )
        return Rows(*map(np.concatenate, zip(*found, strict=True)))

    def matrix(
        self, what: Input, pairs: np.ndarray, summed: bool = True
    ) -> "np.ndarray | csr_array":
        """Hypothesis, premise, pair or overlap, or a list of cues, for these ascending pairs.

        Unless it is `summed`, a row may have one column twice, which does no harm to a product.
        """
        from scipy.sparse import vstack

        places = list(self._places(pairs))
        if isinstance(what, str) and what.startswith(EMBEDDED):
            shards = zip(self.vectors, places, strict=True)
            source = what.removeprefix(EMBEDDED)
            return np.vstack([own.matrix(source, rows) for own, (_, rows) in shards])
        saved = ((load(shard["features"].path), rows) for shard, rows in places)
        if not isinstance(what, str):
            cues = [self.shards[0].facts["cues"].index(name) for name in what]
            return np.hstack([own["fired"][cues].take(rows, axis=1) for own, rows in saved]).T
        if what == "overlap":
            bins = np.concatenate([own[what][rows] for own, rows in saved])
            return np.asarray(bins == np.arange(OVERLAP_BINS)[:, None]).T
        blocks = [_rows_of(own, what, rows) for own, rows in saved]
        matrix = vstack(blocks, format="csr") if blocks[1:] else blocks[0]
        matrix.data = matrix.data.astype(np.float32)  # Its own `astype` makes several copies.
        if summed:
            matrix.sum_duplicates()
        return matrix

    def _places(self, pairs: np.ndarray) -> Iterator[tuple[Output, np.ndarray]]:
        """Each shard, with its rows that hold these pairs."""
        for shard in self.shards:
            first, end = shard.facts["pairs"]
            yield shard, pairs[slice(*pairs.searchsorted([first, end]))] - first
