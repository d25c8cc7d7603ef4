"""Means, intervals and tests over rows that come in groups, and so are not independent.

`groups` is always an array of whole numbers from 0, one for each row.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

#: The chance of finding an effect of the size that is called detectable.
POWER = 0.8


def two_sided(z: np.ndarray | float, freedom: np.ndarray | float) -> np.ndarray:
    """The p-value of Student's t. Under one degree of freedom nothing is significant."""
    from scipy.special import stdtr

    return np.where(np.asarray(freedom) >= 1, 2 * stdtr(np.maximum(freedom, 1), -np.abs(z)), 1.0)


def effective_groups(sizes: np.ndarray) -> float:
    """Kish's count: how many equal groups would weigh as these unequal ones do."""
    return float(sizes.sum() ** 2 / np.square(sizes, dtype=float).sum()) if sizes.any() else 0.0


@dataclass(frozen=True)
class Mean:
    value: float
    #: Its standard error: infinite where there is only one group.
    error: float
    freedom: float

    def interval(self, level: float = 0.95) -> tuple[float | None, float | None]:
        from scipy.special import stdtrit

        if self.freedom < 1:
            return None, None
        reach = self.error * float(stdtrit(self.freedom, (1 + level) / 2))
        return self.value - reach, self.value + reach

    @property
    def p_value(self) -> float:
        """Two-sided, against a true mean of 0. It is exact only for many groups."""
        if not self.error:
            return float(self.value == 0 or self.freedom < 1)
        return float(two_sided(self.value / self.error, self.freedom))


def mean(values: np.ndarray, groups: np.ndarray) -> Mean:
    """The mean of one or more rows, with the error of a jackknife that leaves out each group."""
    n, value = len(values), float(np.mean(values, dtype=float))
    sizes = np.bincount(groups)
    if (count := np.count_nonzero(sizes)) < 2:
        return Mean(value, math.inf, 0.0)
    moves = (np.bincount(groups, values) - value * sizes) / (n - sizes)
    error = math.sqrt((count - 1) / count * float(moves @ moves))
    return Mean(value, error, effective_groups(sizes) - 1)


def label_correlations(labels: np.ndarray, groups: np.ndarray, n_labels: int) -> np.ndarray:
    """For each label, how far it goes by groups: 0 if no more than by chance, 1 if wholly.

    It is the intraclass correlation of a one-way analysis of variance. A rare label's own is
    unsure, so none is put below that of all the labels together.
    """
    n, sizes = len(labels), np.bincount(groups)
    count, n_label = np.count_nonzero(sizes), np.bincount(labels, minlength=n_labels)
    if count in (n, 1):
        return np.full(n_labels, float(count < n))
    cells, in_cell = np.unique(groups.astype(np.int64) * n_labels + labels, return_counts=True)
    alike = np.square(in_cell, dtype=float) / sizes[cells // n_labels]
    within = n_label - np.bincount(cells % n_labels, alike, n_labels)
    between = (n_label * (1 - n_label / n) - within) / (count - 1)
    between, within = (np.append(x, x.sum()) for x in (between, within / (n - count)))
    usual_size = (n - np.square(sizes, dtype=float).sum() / n) / (count - 1)
    found = (between - within) / (between + (usual_size - 1) * within).clip(1e-9)
    return np.asarray(np.maximum(found[:-1], found[-1]).clip(0, 1))


def design_effect(n: Any, squares: Any, correlation: Any) -> Any:
    """Kish's factor, for `n` rows whose counts in each group have these sums of squares.

    It takes NumPy arrays or Polars expressions.
    """
    return 1 + (squares / n - 1) * correlation


def least_linked(n: int, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """For each of n points, the least that a chain of these links leads to.

    This ends sooner than SciPy's `connected_components` loads.
    """
    least = np.arange(n)
    while (apart := least[one] != least[other]).any():
        one, other = least[one[apart]], least[other[apart]]
        np.minimum.at(least, np.maximum(one, other), np.minimum(one, other))
        while (least != (further := least[least])).any():
            least = further
    return least


def repeats(numbers: pl.Series) -> pl.Series:
    """Each copy but the first. Sorting takes a fraction of the memory of a hash table."""
    ordered = np.sort(numbers.to_numpy())
    return pl.Series(ordered[1:][ordered[1:] == ordered[:-1]])


def is_repeated(numbers: pl.Series) -> pl.Series:
    return numbers.is_in(repeats(numbers).unique().implode())
