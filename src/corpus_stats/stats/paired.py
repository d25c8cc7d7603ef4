"""The difference between two arms that were given to the same pairs."""

import math
from dataclasses import dataclass

import numpy as np

from corpus_stats.stats import groups, significance


@dataclass(frozen=True)
class Difference:
    effect: float
    low: float | None
    high: float | None
    p_value: float
    #: The least true effect that would be found four times in five. None if even 1 would not.
    detectable: float | None


def difference(moves: np.ndarray, group: np.ndarray, level: float) -> Difference:
    """`moves` has 1, 0 or -1 for each pair. `level` is the p-value that an effect must reach."""
    n, up, down = len(moves), int((moves > 0).sum()), int((moves < 0).sum())
    effect = (up - down) / n
    # After Bonett and Price, one more move each way: else arms that never differ have no interval.
    padded = np.append(moves, [1, -1])
    dense = np.unique(group, return_inverse=True)[1]
    mean = groups.mean(padded, np.append(dense, dense.max() + np.array([1, 2])))
    p_value = max(significance.mcnemar_exact(up, down), mean.p_value)
    low, high = mean.interval()
    if low is None or high is None:
        return Difference(effect, None, None, p_value, None)
    design = max(mean.error**2 / (padded.var(ddof=1) / len(padded)), 1)
    seen = _detectable(2 * (min(up, down) + 1) / n, n / design, mean.freedom, level)
    return Difference(effect, max(min(low, effect), -1), min(max(high, effect), 1), p_value, seen)


def _detectable(noise: float, n: float, freedom: float, level: float) -> float | None:
    """An effect e adds to the `noise` of moves that cancel, so its variance is noise + e - e²."""
    from scipy.special import ndtri, stdtrit

    # With fewer moves than this the exact test finds nothing, even if all go one way.
    if (fewest := math.ceil(math.log2(2 / level))) > n:
        return None
    margin = float(ndtri(groups.POWER))
    k = (float(stdtrit(freedom, 1 - level / 2)) + margin) ** 2 / n
    effect = (k + math.sqrt(k * k + 4 * k * (1 + k) * noise)) / (2 * (1 + k))
    effect += 1 / n  # The exact test counts whole pairs.
    effect = max(effect, (fewest + margin * math.sqrt(fewest * (1 - fewest / n))) / n)
    return effect if effect <= 1 else None
