"""What a newly fitted linear model makes of rows that it never saw, where rows have weights.

A unit is one example, which is kept, weighed and answered as a whole.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from corpus_stats.schema import FOLDS
from corpus_stats.stats import information, linear

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Matrix: TypeAlias = "np.ndarray | csr_array"
#: `map`, or a pool's.
Each = Callable[[Callable[[int], linear.Linear], Iterable[int]], Iterable[linear.Linear]]
#: Blocks of rows, each with what a model believes of them.
Blocks = Iterable[tuple[np.ndarray, information.LogProbabilities]]
_ENOUGH_TO_CALIBRATE = 20_000
_INVERSE_TEMPERATURES = (0, *np.geomspace(0.05, 4, 40))


@dataclass(frozen=True)
class Labelled:
    """Rows in file order. `labels` are positions, and `groups` count from 0."""

    labels: np.ndarray
    n_labels: int
    groups: np.ndarray
    #: Each row's example, in ascending order. Without them, every row is one.
    examples: np.ndarray | None = None
    #: Where an example's rows compete, as an item's options do: the label of a right one.
    correct: int | None = None
    #: Each row's part, counted from 0, where the split has parts.
    parts: np.ndarray | None = None

    @cached_property
    def unit(self) -> np.ndarray:
        """Each row's example, counted from 0 with no gaps."""
        if self.examples is None:
            return np.arange(len(self.labels))
        return np.asarray(np.cumsum(np.diff(self.examples, prepend=-1) != 0) - 1)

    @cached_property
    def firsts(self) -> np.ndarray:
        """Each unit's first row."""
        return np.flatnonzero(np.diff(self.unit, prepend=-1))

    @cached_property
    def part(self) -> np.ndarray:
        """Each unit's part."""
        return np.zeros(len(self.firsts), int) if self.parts is None else self.parts[self.firsts]

    @cached_property
    def strata(self) -> np.ndarray:
        """Each unit's label within its part. An item's is its answer's place among so many."""
        unit, own = self.unit, self.labels
        if self.correct is not None:
            sizes, right = np.bincount(unit), np.flatnonzero(self.labels == self.correct)
            own = sizes * sizes.max()
            own[unit[right]] += right - self.firsts[unit[right]]
        return np.unique(self.part * (own.max() + 1) + own, return_inverse=True)[1]

    def only(self, rows: np.ndarray) -> "Labelled":
        labels, groups, examples = self.labels[rows], self.groups[rows], self.unit[rows]
        parts = None if self.parts is None else self.parts[rows]
        return replace(self, labels=labels, groups=groups, examples=examples, parts=parts)

    def folds(self, rng: np.random.Generator) -> np.ndarray:
        """New folds, which no group spans."""
        return np.asarray((rng.permutation(self.groups.max() + 1) % FOLDS)[self.groups])


@dataclass(frozen=True)
class Judgement:
    """For each unit: its pointwise information in bits, and whether it was answered rightly."""

    bits: np.ndarray
    right: np.ndarray


def fit(matrix: Matrix, rows: Labelled, weights: np.ndarray, **budget: Any) -> linear.Linear:
    """A model of the rows that have any weight. With one label left, it knows only the shares."""
    from scipy.sparse import csr_array

    used = np.flatnonzero(weights)
    labels = rows.labels[used]
    if len(used) and labels.min() < labels.max():
        return linear.fit(matrix[used], labels, rows.n_labels, weights[used], **budget)
    counts = np.bincount(labels, minlength=rows.n_labels).clip(0.5)
    shares = counts / counts.sum()
    return linear.Linear(used[:0], csr_array((0, rows.n_labels)), np.log(shares), shares)


def by_folds(
    matrix: Matrix,
    rows: Labelled,
    weights: np.ndarray,
    folds: np.ndarray,
    each: Each = map,
    **budget: Any,
) -> Judgement:
    """Every row, even one of no weight, is judged by a model of the other folds."""
    models = [*each(lambda f: fit(matrix, rows, weights * (folds != f), **budget), range(FOLDS))]

    def blocks(at: np.ndarray) -> Blocks:
        for fold, model in enumerate(models):
            for block in information.in_blocks(at[folds[at] == fold], rows.n_labels):
                yield block, information.log_probabilities_of(model, matrix[block])

    everything = blocks(np.arange(len(folds)))
    if rows.correct is not None:
        odds, own = _odds(everything, rows), weights[rows.firsts]
        # Options are not independent, so the temperature is chosen on whole items.
        tried = (
            _among_options(odds, rows, inverse_temperature)
            for inverse_temperature in _INVERSE_TEMPERATURES
        )
        return max(tried, key=lambda found: float(own @ found.bits))
    held_out = [(found, rows.labels[at]) for at, found in blocks(_drawn(weights, rows.n_labels))]
    return _judged(everything, rows, information.best_inverse_temperature(held_out))


def answered(model: linear.Linear, matrix: Matrix, rows: Labelled) -> np.ndarray:
    """Whether a model is right about each unit of another split."""
    runs = information.in_blocks(np.arange(len(rows.labels)), rows.n_labels)
    blocks = ((at, information.log_probabilities_of(model, matrix[at])) for at in runs)
    if rows.correct is None:
        return _judged(blocks, rows, 0).right
    return _among_options(_odds(blocks, rows), rows, 0).right


def _drawn(weights: np.ndarray, n_labels: int) -> np.ndarray:
    """Rows in proportion to their weights, so that they can be counted as equals."""
    size = min(_ENOUGH_TO_CALIBRATE, information.MOST_SCORES // n_labels, 10 * len(weights))
    ends = np.cumsum(weights)
    # Multiples of the golden ratio spread evenly, yet fall in step with no cycle of labels.
    places = np.sort(np.arange(size) * (5**0.5 - 1) / 2 % 1) * ends[-1]
    return np.asarray(np.searchsorted(ends, places, side="right").clip(max=len(weights) - 1))


def _judged(blocks: Blocks, rows: Labelled, inverse_temperature: float) -> Judgement:
    bits, right = np.zeros(len(rows.labels)), np.zeros(len(rows.labels))
    for at, found in blocks:
        bits[at] = found.bits(rows.labels[at], inverse_temperature)
        right[at] = (found.prior + found.log_ratio).argmax(axis=1) == rows.labels[at]
    return Judgement(bits, right)


def _odds(blocks: Blocks, rows: Labelled) -> np.ndarray:
    """How far a model departs from the log odds that any option is right."""
    odds, sign = np.zeros(len(rows.labels)), np.where(np.arange(2) == rows.correct, 1, -1)
    for at, found in blocks:
        odds[at] = found.log_ratio @ sign
    return odds


def _among_options(odds: np.ndarray, rows: Labelled, inverse_temperature: float) -> Judgement:
    """An item's options compete. Where the best ones tie, they share the credit."""
    unit, correct = rows.unit, rows.labels == rows.correct
    behind = odds - np.maximum.reduceat(odds, rows.firsts)[unit]

    def share_of_right(mass: np.ndarray) -> np.ndarray:
        return np.asarray(np.bincount(unit, mass * correct) / np.bincount(unit, mass))

    fitted, chance = (
        share_of_right(np.exp(t * behind)).clip(1e-12) for t in (inverse_temperature, 0)
    )
    return Judgement(np.log(fitted / chance) / math.log(2), share_of_right(behind > -1e-9))
