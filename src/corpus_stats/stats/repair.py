"""Two ways to weaken a shortcut that keep each label's share: dropping units, or weighing them."""

from collections.abc import Callable

import numpy as np

from corpus_stats.stats.held_out import Each, Labelled, Matrix, by_folds

#: No unit counts for more than this many, before the weights are rescaled.
HEAVIEST = 6.0


def balanced(
    matrix: Matrix,
    rows: Labelled,
    share: float,
    rounds: int,
    each: Each = map,
    advance: Callable[[float], None] = lambda steps: None,
) -> np.ndarray:
    """Which units to keep, after AFLite (Le Bras et al., 2020).

    Each round fits on what is left, and drops from every label its most predictable units.
    """
    rng, strata, unit = np.random.default_rng(0), rows.strata, rows.unit
    sizes, keep = np.bincount(strata), np.ones(len(strata), bool)
    starts = np.cumsum(sizes) - sizes
    for done in range(1, rounds + 1):
        bits = by_folds(matrix, rows, keep[unit].astype(float), rows.folds(rng), each).bits
        # Ties are broken at random, since the file's order may mean something.
        order = np.lexsort((rng.random(len(keep)), np.where(keep, bits, np.inf), strata))
        left = np.round(sizes * (1 - (1 - share) * done / rounds)).clip(1)
        keep[order] = np.arange(len(keep)) - starts[strata[order]] < left[strata[order]]
        advance(1)
    return keep


def weights(matrix: Matrix, rows: Labelled, keep: np.ndarray, each: Each = map) -> np.ndarray:
    """p(label) / p(label | shortcut) for each kept unit, and 0 for the rest.

    They are clipped, and then rescaled so that each label's add up to its count.
    """
    folds, strata = rows.folds(np.random.default_rng(0)), rows.strata
    bits = by_folds(matrix, rows, keep[rows.unit].astype(float), folds, each).bits
    raw = np.exp2(np.minimum(-bits, np.log2(HEAVIEST))) * keep
    scale = np.bincount(strata, keep) / np.bincount(strata, raw).clip(1e-300)
    return np.asarray(raw * scale[strata])
