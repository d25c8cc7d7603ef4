"""Whether a label is more common with an n-gram than chance would make it."""

from statistics import NormalDist
from typing import Any

import numpy as np
import polars as pl

from corpus_stats.schema import ALPHA


def z_score(n_both: Any, n_cue: Any, base_rate: Any) -> Any:
    """Standard errors between P(label | cue) and the base rate, for Polars or NumPy values."""
    return (n_both - n_cue * base_rate) / (n_cue * base_rate * (1 - base_rate)) ** 0.5


def tested(cells: pl.DataFrame, n_tests: int) -> pl.DataFrame:
    """Add z, p_value and p_adjusted to rows of n_cue, n_both, base_rate and design_effect.

    The p-value is the binomial's exact upper tail, with both counts divided by the design effect.
    The normal one that z suggests is far too small for a rare n-gram or a rare label.
    """
    from scipy.special import betainc

    n_both, n_cue = (pl.col(name) / pl.col("design_effect") for name in ("n_both", "n_cue"))
    k, n, rate = cells.select(n_both, n_cue, "base_rate").to_numpy().T
    tail = np.where(k > 0, betainc(np.maximum(k, 1e-9), n - k + 1, rate), 1.0)
    return cells.with_columns(
        z=z_score(n_both, n_cue, pl.col("base_rate")).fill_nan(None),
        p_value=pl.Series(tail, dtype=pl.Float64),
    ).with_columns(p_adjusted=(pl.col("p_value") * n_tests).clip(upper_bound=1))


def may_pass(
    n_both: np.ndarray, n_cue: np.ndarray, base_rate: np.ndarray, n_tests: int
) -> np.ndarray:
    """False only where `tested` would surely find nothing significant, and far quicker than it.

    A binomial's upper tail is at least the normal tail of √2 z (Zubkov and Serov, 2013). Asking
    for 2 z leaves room for counts that a design effect has made fractions.
    """
    needed = NormalDist().inv_cdf(1 - ALPHA / max(n_tests, 1)) / 2
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.asarray(z_score(n_both, n_cue, base_rate) > needed)


def boundary(n_cue: np.ndarray, base_rate: float, n_tests: int) -> np.ndarray:
    """For each n_cue of independent pairs, the least significant n_both, or else n_cue + 1."""
    low = np.zeros_like(n_cue)
    high: np.ndarray = n_cue + 1
    while (high - low > 1).any():
        middle = (low + high) // 2
        cells = pl.DataFrame({"n_cue": n_cue, "n_both": middle}).with_columns(
            base_rate=base_rate, design_effect=1.0
        )
        enough = (tested(cells, n_tests)["p_adjusted"] <= ALPHA).to_numpy()
        low, high = np.where(enough, low, middle), np.where(enough, middle, high)
    return high
