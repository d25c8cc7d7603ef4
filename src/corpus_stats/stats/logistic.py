"""Exact logistic regression for small problems, which it solves sooner than scikit-learn loads."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_STEPS = 100


def log_softmax(scores: np.ndarray) -> np.ndarray:
    # NumPy is slow along short rows, so the labels come first.
    by_label = np.array(scores.T, dtype=float, order="C")
    by_label -= by_label.max(axis=0)
    by_label -= np.log(np.exp(by_label).sum(axis=0))
    return by_label.T


def fit(
    features: "np.ndarray | csr_array",
    labels: np.ndarray,
    weights: np.ndarray,
    c: float,
    tolerance: float = 1e-5,
) -> np.ndarray:
    """As scikit-learn's LogisticRegression(C=c): a row for each feature, and then the intercepts.

    There is a column for each label that occurs. Newton's method stops when the gradient is
    `tolerance` times its first size.
    """
    wanted = labels[:, None] == np.unique(labels)
    # Of two labels, scikit-learn penalises one vector, which is the difference of the two here.
    penalty = np.full((features.shape[1] + 1, 1), (2 if wanted.shape[1] == 2 else 1) / c)
    penalty[-1] = 0
    transposed, weights = features.T, weights[:, None]

    def scores(table: np.ndarray) -> np.ndarray:
        return np.asarray(features @ table[:-1] + table[-1], dtype=float)

    def back(residuals: np.ndarray, table: np.ndarray) -> np.ndarray:
        weighted = weights * residuals
        return np.asarray(
            np.vstack([transposed @ weighted, weighted.sum(axis=0)]) + penalty * table
        )

    def loss(table: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(scores(table))
        return float((penalty * table**2).sum() / 2 - (weights * logs)[wanted].sum()), np.exp(logs)

    def curvature(direction: np.ndarray) -> np.ndarray:
        moved = shares * scores(direction)
        return back(moved - shares * moved.sum(axis=1, keepdims=True), direction)

    table = np.zeros((len(penalty), wanted.shape[1]))
    (value, shares), enough = loss(table), 0.0
    for _ in range(_MOST_STEPS):
        gradient = back(shares - wanted, table)
        enough = enough or max(tolerance * _norm(gradient), 1e-9)
        if _norm(gradient) <= enough:
            break
        step = _solved(curvature, -gradient)
        while (tried := loss(table + step))[0] > value and _norm(step) > 1e-9:
            step /= 2
        table, (value, shares) = table + step, tried
    return table


def _norm(table: np.ndarray) -> float:
    return float(np.sqrt(_dot(table, table)))


def _dot(one: np.ndarray, other: np.ndarray) -> float:
    """Not `np.vdot`, whose threads would contend with those that fit the other models."""
    return float(np.einsum("ij,ij", one, other))


def _solved(times: Callable[[np.ndarray], np.ndarray], target: np.ndarray) -> np.ndarray:
    """Conjugate gradients, to a tenth of the residual, which is all that a Newton step needs."""
    found, rest, direction = np.zeros_like(target), target.copy(), target.copy()
    first = size = _dot(rest, rest)
    for _ in range(_MOST_STEPS):
        image = times(direction)
        length = size / _dot(direction, image)
        found += length * direction
        rest -= length * image
        size, before = _dot(rest, rest), size
        if size < first / 100:
            break
        direction = rest + size / before * direction
    return found
