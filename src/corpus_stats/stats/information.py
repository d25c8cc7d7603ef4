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
    from scipy.optimize import minimize_scalar

    def loss(inverse_temperature: float) -> float:
        return -sum(
            float(found.bits(labels, inverse_temperature).sum()) for found, labels in held_out
        )

    options = {"xatol": 1e-3}
    best = minimize_scalar(
        loss, bounds=(0, _MOST_INVERSE_TEMPERATURE), method="bounded", options=options
    )
    return round(float(best.x), 3) if best.fun < loss(0) else 0.0


def pooled(members: Sequence[LogProbabilities], weights: Sequence[float]) -> LogProbabilities:
    """Several models as one, which departs from the shares by their weighted sum."""
    log_ratio = sum(w * own.log_ratio for w, own in zip(weights, members, strict=True))
    return LogProbabilities(members[0].prior, np.asarray(log_ratio))


def best_weights(members: Sequence[LogProbabilities], labels: np.ndarray) -> list[float]:
    """An inverse temperature for each model, under which together they fit held-out labels best."""
    from scipy.optimize import minimize

    if len(members) == 1:
        return [best_inverse_temperature([(members[0], labels)])]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        found, own = pooled(members, [*weights]).calibrated(1), (np.arange(len(labels)), labels)
        errors = np.exp(found)
        errors[own] -= 1
        slopes = [(errors * member.log_ratio).sum() for member in members]
        return -found[own].mean(), np.array(slopes) / len(labels)

    bounds = [(0, _MOST_INVERSE_TEMPERATURE)] * len(members)
    best = minimize(loss, np.zeros(len(members)), jac=True, bounds=bounds, method="L-BFGS-B")
    return [round(float(weight), 3) for weight in best.x]


def in_blocks(rows: np.ndarray, n_labels: int) -> Iterator[np.ndarray]:
    """The rows, in runs whose scores fit in memory."""
    size = max(MOST_SCORES // n_labels, 1)
    return (rows[start : start + size] for start in range(0, len(rows), size))


def entropy(labels: np.ndarray) -> float:
    """In bits: the most that any source could hold."""
    shares = np.bincount(labels) / len(labels)
    return abs(float(shares[shares > 0] @ np.log2(shares[shares > 0])))
