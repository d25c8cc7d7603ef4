"""Whether a label is more common with an n-gram than chance would make it."""

from typing import Any

import numpy as np
import polars as pl

from corpus_stats.schema import ALPHA


def z_score(n_both: Any, n_cue: Any, base_rate: Any) -> Any:
    """Standard errors between P(label | cue) and the base rate, for Polars or NumPy values."""
    return (n_both - n_cue * base_rate) / (n_cue * base_rate * (1 - base_rate)) ** 0.5


def tested(cells: pl.DataFrame, n_tests: int) -> pl.DataFrame:
    """Add z, p_value and p_adjusted to rows of n_cue, n_both and base_rate.

    The p-value is the binomial's exact upper tail. The normal one that z suggests is far too small
    for a rare n-gram or a rare label.
    """
    from scipy.special import bdtrc

    k, n, rate = (cells[name].to_numpy() for name in ("n_both", "n_cue", "base_rate"))
    return cells.with_columns(
        z=z_score(pl.col("n_both"), pl.col("n_cue"), pl.col("base_rate")).fill_nan(None),
        p_value=pl.Series(bdtrc(k - 1, n, rate), dtype=pl.Float64),
    ).with_columns(p_adjusted=(pl.col("p_value") * n_tests).clip(upper_bound=1))


def boundary(n_cue: np.ndarray, base_rate: float, n_tests: int) -> np.ndarray:
    """For each n_cue, the least n_both that is significant; n_cue + 1 where none is."""
    low = np.zeros_like(n_cue)
    high: np.ndarray = n_cue + 1
    while (high - low > 1).any():
        middle = (low + high) // 2
        cells = pl.DataFrame({"n_cue": n_cue, "n_both": middle}).with_columns(base_rate=base_rate)
        enough = (tested(cells, n_tests)["p_adjusted"] <= ALPHA).to_numpy()
        low, high = np.where(enough, low, middle), np.where(enough, middle, high)
    return high
