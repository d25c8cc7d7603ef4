"""Two ways to weaken what a model finds: dropping units, or weighing them.

Both keep the share of each label in each part.
"""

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

    They are clipped, and then rescaled.
    """
    folds = rows.folds(np.random.default_rng(0))
    bits = by_folds(matrix, rows, keep[rows.unit].astype(float), folds, each).bits
    return rescaled(np.exp2(np.minimum(-bits, np.log2(HEAVIEST))) * keep, rows.strata)


def rescaled(weights: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """So that each stratum's add up to its number of units that have any."""
    scale = np.bincount(strata, weights > 0) / np.bincount(strata, weights).clip(1e-300)
    return np.asarray(weights * scale[strata])


def softened(weights: np.ndarray, strength: float, strata: np.ndarray) -> np.ndarray:
    return rescaled(weights**strength * (weights > 0), strata)


def shuffled(weights: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """The control: the same weights in each stratum, given out at random."""
    found, drawn = np.empty_like(weights), np.random.default_rng(0).random(len(weights))
    found[np.argsort(strata, kind="stable")] = weights[np.lexsort((drawn, strata))]
    return found


def by_part(matrix: Matrix, rows: Labelled) -> Matrix:
    """Each feature twice: for the split, and for its row's part, whose shortcut may differ."""
    from scipy import sparse

    if rows.parts is None:
        return matrix
    pooled = sparse.csr_array(matrix, dtype=np.float32)
    crossed = np.repeat(rows.parts, np.diff(pooled.indptr)).astype(np.int64) * pooled.shape[1]
    used, columns = np.unique(crossed + pooled.indices, return_inverse=True)
    parts = pooled.data, columns.astype(np.int32), pooled.indptr
    return sparse.hstack([pooled, sparse.csr_array(parts, (len(rows.labels), len(used)))], "csr")
