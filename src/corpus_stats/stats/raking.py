"""Make named cues independent of the label, within each part, by weighing or by dropping units.

`fired` always has a truth for each row, and `cues` is several such arrays.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corpus_stats.stats.held_out import Labelled
from corpus_stats.stats.repair import rescaled

_MOST_ROUNDS, _SETTLED = 100, 1e-4


class _Step(NamedTuple):
    """For each unit: its part and side of the cue, its cell of those and the label, and by how
    much that cell's weight must change."""

    side: np.ndarray
    cell: np.ndarray
    factor: np.ndarray


def singled_out(fired: np.ndarray, rows: Labelled) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each item: whether just one option has the cue, whether that is right, and by chance."""
    unit, right = rows.unit, rows.labels == rows.correct
    chance = np.bincount(unit, right) / np.bincount(unit)
    applies = (np.bincount(unit, fired) == 1) & (chance < 1)
    return applies, applies & (np.bincount(unit, fired & right) > 0), chance


def _among_options(
    fired: np.ndarray, rows: Labelled, weights: np.ndarray, part: np.ndarray
) -> _Step:
    applies, held, chance = singled_out(fired, rows)
    side = part * 2 + applies
    cell = side * 2 + held
    sizes = np.bincount(cell, weights, 2 * side.max() + 2)
    expected = np.bincount(side, weights * chance)[side]
    wanted = np.where(held, expected, np.bincount(side, weights)[side] - expected)
    possible = applies & (sizes[cell] > 0) & (sizes[cell ^ 1] > 0)
    return _Step(side, cell, np.where(possible, wanted / sizes[cell].clip(1e-300), 1))


def _among_labels(
    fired: np.ndarray, rows: Labelled, weights: np.ndarray, part: np.ndarray
) -> _Step:
    side = part * 2 + fired
    cell = side * rows.n_labels + rows.labels
    sizes = np.bincount(cell, weights, (part.max() + 1) * 2 * rows.n_labels)
    sizes = sizes.reshape(-1, 2, rows.n_labels)
    # No weight can fill an empty cell, so a label that is only on one side is left as it is.
    sizes = sizes * (sizes > 0).all(axis=1, keepdims=True)
    total = sizes.sum(axis=(1, 2), keepdims=True).clip(1e-300)
    wanted = sizes.sum(axis=2, keepdims=True) * sizes.sum(axis=1, keepdims=True) / total
    return _Step(side, cell, np.where(sizes > 0, wanted / sizes.clip(1e-300), 1).ravel()[cell])


def _outcomes(fired: np.ndarray, rows: Labelled) -> tuple[np.ndarray, np.ndarray, int]:
    """Whether the cue applies to each unit, the unit's outcome, and the number of outcomes."""
    if rows.correct is None:
        return fired, rows.labels, rows.n_labels
    return *singled_out(fired, rows)[:2], 2


def _parts_for(fired: np.ndarray, rows: Labelled, keep: np.ndarray) -> np.ndarray:
    """Parts in which the cue misses some outcome cannot be repaired alone, and so are pooled."""
    applies, outcome, n = _outcomes(fired, rows)
    cell, size = rows.part * n + outcome, (rows.part.max() + 1) * n
    with_cue, every = (
        np.bincount(cell, keep & own, size).reshape(-1, n) for own in (applies, keep)
    )
    whole = ((with_cue > 0) | ((every == 0) & (rows.correct is None))).all(axis=1)
    return np.where((whole | ~with_cue.any(axis=1))[rows.part], rows.part + 1, 0)


def balanceable(cues: Sequence[np.ndarray], rows: Labelled) -> np.ndarray:
    """The units on which weights can make each cue independent.

    No weight can fill an empty cell, so a side of a cue that misses some outcome is left out.
    """
    keep, before = np.ones(len(rows.firsts), bool), -1
    while keep.sum() != before:
        before = keep.sum()
        for fired in cues:
            (applies, outcome, n), part = _outcomes(fired, rows), _parts_for(fired, rows, keep)
            cell, size = (part * 2 + applies) * n + outcome, (part.max() + 1) * 2 * n
            without, within = (np.bincount(cell, keep, size) > 0).reshape(-1, 2, n).swapaxes(0, 1)
            if rows.correct is None:
                short = np.any(without & ~within, axis=1)
                alike = np.all(within == without, axis=1)
                keep &= np.where(short[part], ~applies, applies | alike[part])
            else:
                keep &= ~applies | np.all(within, axis=1)[part]
    return keep


def strata_of(rows: Labelled) -> np.ndarray:
    """What keeps its total. An answer's place does not, since it may be the cue."""
    return rows.strata if rows.correct is None else rows.part


def raked(cues: Sequence[np.ndarray], rows: Labelled, keep: np.ndarray) -> np.ndarray:
    """Weights by iterative proportional fitting. For one cue they are p(label) / p(label | cue)."""
    step = _among_labels if rows.correct is None else _among_options
    weights, parts = keep.astype(float), [_parts_for(fired, rows, keep) for fired in cues]
    for _ in range(_MOST_ROUNDS):
        before = weights
        for fired, part in zip(cues, parts, strict=True):
            weights = weights * step(fired, rows, weights, part).factor
        weights = rescaled(np.maximum(weights, 1e-9) * keep, strata_of(rows))
        if np.abs(weights - before).max() < _SETTLED:
            break
    return weights


def fair(cues: Sequence[np.ndarray], rows: Labelled) -> np.ndarray:
    """Weights for a test, under which no cue helps. The units left stand in for their stratum.

    They are all 0 if some label has none left, since a cue's absence would then rule that out.
    """
    keep = balanceable(cues, rows)
    if rows.correct is None and len(np.setdiff1d(rows.labels, rows.labels[keep])):
        return np.zeros(len(keep))
    weights, strata = raked(cues, rows, keep), strata_of(rows)
    scale = np.bincount(strata) / np.bincount(strata, weights).clip(1e-9)
    return np.asarray(weights * scale[strata])


def thinned(cues: Sequence[np.ndarray], rows: Labelled, keep: np.ndarray) -> np.ndarray:
    """Which units to keep. On each side of a cue, the label that is scarcest there keeps all."""
    step = _among_labels if rows.correct is None else _among_options
    drawn = np.random.default_rng(0).random(len(keep))
    parts, keep = [_parts_for(fired, rows, keep) for fired in cues], keep.copy()
    # One cue needs one round. With more, rounding would nibble at small cells for ever.
    for _ in range(min(len(cues), 3)):
        for fired, part in zip(cues, parts, strict=True):
            side, cell, factor = step(fired, rows, keep.astype(float), part)
            most = np.zeros(side.max() + 1)
            np.maximum.at(most, side, factor * keep)
            left = np.round(np.bincount(cell, keep)[cell] * factor / most[side].clip(1e-300)).clip(
                1
            )
            order = np.lexsort((drawn, ~keep, cell))
            place = np.arange(len(order)) - np.searchsorted(cell[order], cell[order])
            keep[order] &= place < left[order]
    return keep
