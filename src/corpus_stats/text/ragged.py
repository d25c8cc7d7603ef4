"""Rows of different lengths in one flat array."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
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
        return Ragged(
            _numpy(self._list_array().take(_arrow(rows)).flatten()), self.lengths.take(rows)
        )

    def lists(self) -> pl.Series:
        return pl.Series(self._list_array())

    def _list_array(self) -> Any:
        import pyarrow as pa

        starts = np.concatenate([[0], np.cumsum(self.lengths)])
        return pa.LargeListArray.from_arrays(_arrow(starts), _arrow(self.values))

    def merged(self, sizes: Array) -> "Ragged":
        """Join consecutive rows, `sizes[i]` of them into row i."""
        ends = np.concatenate([[0], np.cumsum(self.lengths)])[np.cumsum(sizes)]
        return Ragged(self.values, np.diff(ends, prepend=0))


def encoded(texts: pl.Series) -> tuple[pl.Series, Array]:
    """The distinct texts in order of appearance, and each text's position among them."""
    return _encoded(_arrow(texts))


def split_encoded(texts: pl.Series) -> tuple[pl.Series, Ragged]:
    """The distinct parts between spaces, and each text's parts. A blank text has one, blank."""
    import pyarrow.compute as pc

    lists = pc.split_pattern(_arrow(texts), " ")
    parts, positions = _encoded(lists.flatten())
    return parts, Ragged(positions, _numpy(pc.list_value_length(lists)).astype(np.int64))


def _encoded(texts: Any) -> tuple[pl.Series, Array]:
    found = texts.dictionary_encode()
    return pl.Series(found.dictionary, dtype=pl.String), _numpy(found.indices).view(np.uint32)


# Both go through Polars, since Arrow's own conversions import pandas.
def _arrow(values: pl.Series | Array) -> Any:
    return pl.Series(values).rechunk().to_arrow(compat_level=pl.CompatLevel.oldest())


def _numpy(values: Any) -> Array:
    return pl.Series(values).to_numpy()
