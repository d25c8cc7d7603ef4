"""How far scorers agree."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import pvariance


def krippendorff_alpha(units: Iterable[Sequence[float]], *, interval: bool) -> float | None:
    """1 for full agreement and 0 for chance. Each unit holds the scores that one row got.

    `interval` weighs a disagreement by its size, squared. None if all the scores are the same.
    """
    pairable = [unit for unit in units if len(unit) > 1]
    everything = [value for unit in pairable for value in unit]
    if len(set(everything)) < 2:
        return None
    observed = sum(_disagreement(unit, interval) for unit in pairable)
    return 1 - observed / _disagreement(everything, interval)


def _disagreement(values: Sequence[float], interval: bool) -> float:
    """The distance between each value and the others, on average, summed over the values."""
    n = len(values)
    if interval:
        return 2 * n * n * pvariance(values) / (n - 1)
    return (n * n - sum(count**2 for count in Counter(values).values())) / (n - 1)
