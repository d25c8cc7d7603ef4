"""The tests that SQL does badly. The test suite holds each to SciPy's or statsmodels' answer."""

import functools
import math

import numpy as np


@functools.cache
def _log_factorials(bits: int) -> np.ndarray:
    from scipy.special import gammaln

    return np.asarray(gammaln(np.arange(1, 2**bits + 2)))


@functools.lru_cache(maxsize=10_000)
def fisher_exact(k1: int, n1: int, k2: int, n2: int) -> float | None:
    """Two-sided p for k1 of n1 against k2 of n2.

    SciPy's takes milliseconds a table at a corpus's size, and a model has hundreds of tables.
    """
    if not n1 or not n2:
        return None
    k = k1 + k2
    x = np.arange(max(0, k - n2), min(k, n1) + 1)
    table = _log_factorials(int(n1 + n2).bit_length())
    log_p = -(table[x] + table[n1 - x] + table[k - x] + table[n2 - k + x])
    p = np.exp(log_p - log_p.max())
    # The tolerance keeps tables that are equally likely but for rounding.
    return float(min(p[log_p <= log_p[k1 - x[0]] + 1e-7].sum() / p.sum(), 1))


def holm(p_values: list[float | None]) -> list[float | None]:
    """Holm's adjustment, over the tests that could be made."""
    made = sorted((p, i) for i, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for position, (p, i) in enumerate(made):
        highest = max(highest, p * (len(made) - position))
        adjusted[i] = min(highest, 1.0)
    return adjusted


def mcnemar_exact(only_first: int, only_second: int) -> float:
    """Two-sided p, from the pairs that just one of two models got right."""
    from scipy.special import bdtr

    if only_first == only_second:
        return 1.0
    return min(2 * float(bdtr(min(only_first, only_second), only_first + only_second, 0.5)), 1.0)


def williams(first: float, second: float, between: float, n: float) -> float | None:
    """Two-sided p that two series, correlated `between` them, correlate equally with a third."""
    from scipy.special import stdtr

    if n < 4:
        return None
    determinant = 1 - first**2 - second**2 - between**2 + 2 * first * second * between
    spread = 2 * determinant * (n - 1) / (n - 3) + (first + second) ** 2 / 4 * (1 - between) ** 3
    if math.isclose(first, second, abs_tol=1e-12):
        return 1.0
    if spread <= 0:
        return None
    t = (first - second) * math.sqrt((n - 1) * (1 + between) / spread)
    return float(2 * stdtr(n - 3, -abs(t)))
