"""Intervals and ties, from resampling the pairs."""

import warnings
from collections.abc import Callable, Mapping

import numpy as np
import numpy.typing as npt
import polars as pl
from scipy.stats import bootstrap, pearsonr

Array = npt.NDArray[np.float64]

RESAMPLES = 2_000
LEVEL = 0.95
#: With fewer pairs, resampling understates the doubt: ten right of ten gives 100% to 100%.
ENOUGH_PAIRS = 30
TOO_FEW = f"Intervals and ties from fewer than {ENOUGH_PAIRS} pairs look surer than they are."
#: Drawn rows held at once, which bounds memory.
_BLOCK = 1_000_000


def accuracies(gold: pl.Series, predicted: pl.Series) -> Array:
    """Accuracy in each resample of the labelled pairs."""
    return _resampled(np.mean, (gold == predicted).drop_nulls().to_numpy())


def correlations(gold: pl.Series, predicted: pl.Series) -> Array:
    """Pearson's r in each resample of the scored pairs: NaN where a side is constant."""
    sides = pl.DataFrame({"x": gold, "y": predicted}).drop_nulls().to_numpy().T
    return _resampled(lambda x, y, axis: pearsonr(x, y, axis=axis).statistic, *sides)


def _resampled(statistic: Callable[..., object], *columns: Array) -> Array:
    n = len(columns[0])
    data = columns if n > 1 else [column.repeat(2) for column in columns]  # SciPy needs two.
    how = {"n_resamples": RESAMPLES, "batch": max(_BLOCK // n, 1), "method": "percentile"}
    with warnings.catch_warnings(action="ignore"):
        # The same seed for every method, so that their resamples pair up.
        drawn = bootstrap(data, statistic, paired=True, rng=0, **how)
    return np.asarray(drawn.bootstrap_distribution)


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
