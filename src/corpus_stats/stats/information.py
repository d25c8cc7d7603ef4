"""Usable information, after Ethayarajh, Choi and Swayamdipta (2022).

A pair's pointwise information is log2 p(label | source) - log2 p(label), from a model that never
saw its group. The model is first calibrated: overconfidence would count as negative information.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from corpus_stats.stats.linear import Linear
from corpus_stats.stats.logistic import log_softmax

if TYPE_CHECKING:
    from scipy.sparse import csr_array

#: The most that a calibration may sharpen a model.
_MOST_INVERSE_TEMPERATURE = 4.0
_MOST_STEPS, _CLOSE = 50, 1e-4
#: Rows times labels that are scored at once, which bounds memory.
MOST_SCORES = 2_000_000
#: A label that the model never saw has a far lower score than this, and is left at its share.
_UNSEEN = -5e3


@dataclass(frozen=True)
class LogProbabilities:
    """A row for each pair: the labels' log shares, and how far a model departs from them."""

    prior: np.ndarray
    log_ratio: np.ndarray

    def calibrated(self, inverse_temperature: float) -> np.ndarray:
        """At 0 they are the labels' shares, and at 1 the model's own."""
        return log_softmax(self.prior + inverse_temperature * self.log_ratio)

    def bits(self, labels: np.ndarray, inverse_temperature: float) -> np.ndarray:
        if not inverse_temperature:
            return np.zeros(len(labels))
        gained = self.calibrated(inverse_temperature) - self.prior
        return np.asarray(gained[np.arange(len(labels)), labels] / math.log(2))


def log_probabilities_of(model: Linear, features: "np.ndarray | csr_array") -> LogProbabilities:
    found, prior = model.log_probabilities(features), np.log(model.shares)
    return LogProbabilities(
        np.broadcast_to(prior, found.shape), np.where(found < _UNSEEN, 0, found - prior)
    )


def best_inverse_temperature(held_out: list[tuple[LogProbabilities, np.ndarray]]) -> float:
    """The one inverse temperature under which held-out labels are likeliest."""
    columns = zip(*((own.prior, own.log_ratio, labels) for own, labels in held_out), strict=True)
    prior, log_ratio, labels = map(np.concatenate, columns)
    return best_weights([LogProbabilities(prior, log_ratio)], labels)[0]


def pooled(members: Sequence[LogProbabilities], weights: Sequence[float]) -> LogProbabilities:
    """Several models as one, which departs from the shares by their weighted sum."""
    log_ratio = sum(w * own.log_ratio for w, own in zip(weights, members, strict=True))
    return LogProbabilities(members[0].prior, np.asarray(log_ratio))


def best_weights(members: Sequence[LogProbabilities], labels: np.ndarray) -> list[float]:
    """An inverse temperature for each model, under which together they fit held-out labels best.

    By Newton's method within the bounds, which ends sooner than SciPy's optimisers load.
    """
    ratios, own = np.stack([one.log_ratio for one in members]), (np.arange(len(labels)), labels)

    def tried(weights: np.ndarray) -> tuple[np.ndarray, float, np.ndarray]:
        weights = weights.clip(0, _MOST_INVERSE_TEMPERATURE)
        logs = pooled(members, [*weights]).calibrated(1)
        return weights, logs[own].sum(), np.exp(logs)

    weights, likelihood, shares = tried(np.zeros(len(members)))
    for _ in range(_MOST_STEPS):
        means = np.einsum("anl,nl->an", ratios, shares)
        slope = (ratios[:, *own] - means).sum(axis=1)
        curvature = np.einsum("anl,bnl->ab", ratios * shares, ratios) - means @ means.T
        free = np.where(slope > 0, weights < _MOST_INVERSE_TEMPERATURE, weights > 0)
        step = np.linalg.pinv(curvature * np.outer(free, free), 1e-9) @ slope
        while abs(step).max() > _CLOSE and (found := tried(weights + step))[1] <= likelihood:
            step /= 2
        if abs(step).max() <= _CLOSE:
            break
        weights, likelihood, shares = found
    return [round(float(weight), 3) for weight in weights]


def in_blocks(rows: np.ndarray, n_labels: int) -> Iterator[np.ndarray]:
    """The rows, in runs whose scores fit in memory."""
    size = max(MOST_SCORES // n_labels, 1)
    return (rows[start : start + size] for start in range(0, len(rows), size))


def entropy(labels: np.ndarray) -> float:
    """In bits: the most that any source could hold."""
    shares = np.bincount(labels) / len(labels)
    return abs(float(shares[shares > 0] @ np.log2(shares[shares > 0])))
