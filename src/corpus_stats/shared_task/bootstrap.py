"""Intervals and ties, from resampling the pairs."""

import warnings
from collections.abc import Callable, Mapping

import numpy as np
import numpy.typing as npt
import polars as pl
from scipy.stats import pearsonr

Array = npt.NDArray[np.float64]

RESAMPLES = 2_000
LEVEL = 0.95
#: With fewer pairs, resampling understates the doubt: ten right of ten gives 100% to 100%.
ENOUGH_PAIRS = 30
TOO_FEW = f"Intervals and ties from fewer than {ENOUGH_PAIRS} pairs look surer than they are."
_SEED = 0
#: Drawn rows held at once, which bounds memory.
_BLOCK = 1_000_000


def accuracies(gold: pl.Series, predicted: pl.Series) -> Array:
    """Accuracy in each resample of the labelled pairs."""
    right = (gold == predicted).drop_nulls().to_numpy()
    return _resampled(len(right), lambda rows: right[rows].mean(axis=1))


def correlations(gold: pl.Series, predicted: pl.Series) -> Array:
    """Pearson's r in each resample of the scored pairs: NaN where a side is constant."""
    x, y = pl.DataFrame({"x": gold, "y": predicted}).drop_nulls().to_numpy().T
    with warnings.catch_warnings(action="ignore"):
        return _resampled(len(x), lambda rows: pearsonr(x[rows], y[rows], axis=1).statistic)


def _resampled(n: int, statistic: Callable[[npt.NDArray[np.int64]], Array]) -> Array:
    # The same seed for every method, so that their resamples pair up.
    random, step = np.random.default_rng(_SEED), max(_BLOCK // n, 1)
    sizes = (min(step, RESAMPLES - done) for done in range(0, RESAMPLES, step))
    return np.concatenate([statistic(random.integers(n, size=(size, n))) for size in sizes])


def interval(values: Array) -> tuple[float, float]:
    """The middle 95% of the resamples in which the statistic is defined."""
    low, high = np.nanquantile(values, [(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    return float(low), float(high)


def ranks(resamples: Mapping[str, Array]) -> dict[str, int]:
    """One more than the number of methods whose lead over it has an interval above zero."""
    # Rounded, so that two methods that differ only in scale are not told apart by the last bit.
    return {
        name: 1 + sum(round(interval(other - own)[0], 12) > 0 for other in resamples.values())
        for name, own in resamples.items()
    }
