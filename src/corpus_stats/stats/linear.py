"""The linear models that measure how much the shortcuts give away."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

if TYPE_CHECKING:
    from scipy.sparse import csr_array

#: N-grams are hashed, not listed, so that no vocabulary carries over from held-out pairs.
HASHED_FEATURES = 2**21
#: Stands in for minus infinity: the weight of a label that training never saw.
_NEVER = -1e4


@dataclass(frozen=True)
class Linear:
    """Weights have a column for each label, and the intercepts in their last row."""

    weights: np.ndarray

    def scores(self, features: "np.ndarray | csr_array") -> np.ndarray:
        scores: np.ndarray = features @ self.weights[:-1] + self.weights[-1]
        return scores


def softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    probabilities: np.ndarray = odds / odds.sum(axis=1, keepdims=True)
    return probabilities


def one_against_rest(scores: np.ndarray) -> np.ndarray:
    """Each label's own logistic probability, scaled so that they add up to 1."""
    return softmax(-np.logaddexp(0, -scores.astype(np.float64)))


def _over_all_labels(fitted: np.ndarray, seen: np.ndarray, n_labels: int) -> Linear:
    weights = np.zeros((len(fitted), n_labels), fitted.dtype)
    weights[-1] = _NEVER
    weights[:, seen] = fitted
    return Linear(weights)


def fit_ngrams(features: "csr_array", labels: np.ndarray, n_labels: int) -> Linear:
    """Logistic regression by averaged SGD, one label against the rest. It needs two labels."""
    from sklearn.linear_model import SGDClassifier

    n = len(labels)
    model = SGDClassifier(
        loss="log_loss",
        alpha=2 / n,
        learning_rate="constant",
        eta0=0.05,
        average=True,
        # A large corpus converges in few passes.
        max_iter=int(np.clip(500_000 // n, 2, 20)),
        tol=None,
        random_state=0,
    ).fit(features, labels)
    fitted = np.vstack([model.coef_.T, model.intercept_]).astype(np.float32)
    if len(model.classes_) == 2:
        fitted = np.hstack([-fitted, fitted])
    return _over_all_labels(fitted, model.classes_, n_labels)


def fit_cues(fired: np.ndarray, labels: np.ndarray, n_labels: int) -> Linear:
    """Multinomial logistic regression on which cues fire, with equal rows fitted as one."""
    from sklearn.linear_model import LogisticRegression

    # A column of zeros lets the intercepts be fitted where no cue is available.
    frame = pl.DataFrame(np.column_stack([fired, np.zeros(len(labels), bool)]), orient="row")
    cues = frame.columns
    grouped = frame.with_columns(label=labels).group_by(pl.all()).len().sort(*cues, "label")
    model = LogisticRegression(max_iter=1000).fit(
        grouped.select(cues).to_numpy().astype(float),
        grouped["label"].to_numpy(),
        sample_weight=grouped["len"].to_numpy(),
    )
    fitted = np.vstack([model.coef_.T[:-1], model.intercept_])
    if len(model.classes_) == 2:
        fitted = np.hstack([np.zeros_like(fitted), fitted])
    return _over_all_labels(fitted, model.classes_, n_labels)
