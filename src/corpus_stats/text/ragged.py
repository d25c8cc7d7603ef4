"""Rows of different lengths in one flat array."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Ragged:
    values: Array
    lengths: Array

    def rows(self) -> Array:
        """The row of each value."""
        return np.repeat(np.arange(len(self.lengths), dtype=np.uint32), self.lengths)

    def take(self, rows: Array) -> "Ragged":
        lengths = self.lengths[rows]
        shift = np.cumsum(self.lengths)[rows] - np.cumsum(lengths)
        positions = np.repeat(shift, lengths)
        positions += np.arange(len(positions))
        return Ragged(self.values[positions], lengths)

    def merged(self, sizes: Array) -> "Ragged":
        """Join consecutive rows, `sizes[i]` of them into row i."""
        ends = np.concatenate([[0], np.cumsum(self.lengths)])[np.cumsum(sizes)]
        return Ragged(self.values, np.diff(ends, prepend=0))
