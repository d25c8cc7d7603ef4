"""The linear models that measure how much the shortcuts give away."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import polars as pl

from corpus_stats.schema import MANY_LABELS
from corpus_stats.stats import arrays, logistic
from corpus_stats.stats.logistic import log_softmax

if TYPE_CHECKING:
    from scipy.sparse import csr_array

#: Words are hashed, not listed, so that no vocabulary carries over from held-out pairs.
HASHED_FEATURES = 2**21
#: So many rows are enough for SGD to converge in one pass.
_ONE_PASS = 250_000
#: Stands in for minus infinity: the score of a label that training never saw.
_NEVER = -1e4
#: Naive Bayes trusts a feature as if this many more twos of its rows had disagreed on the label.
_DOUBT = 4.0
#: The inverse penalty on embeddings, times their number of columns.
_EMBEDDINGS_C = 2.0
#: The inverse penalty on words. Averaged SGD stops early, and so needs less of one.
_WORDS_C, _WORDS_C_BY_SGD = 0.15, 0.5
#: With fewer counts, searching for each is quicker than a table of every hashed feature.
_FEW_COUNTS = 100_000
#: Up to this many counts, times the labels, an exact fit is quicker than loading SGD.
_EXACTLY = 500_000


@dataclass(frozen=True)
class Linear:
    #: The features that it knows. `weights` has a row for each, and a column for each label.
    columns: np.ndarray
    weights: "np.ndarray | csr_array"
    intercepts: np.ndarray
    #: Each label's share of the rows that it was fitted on. One that they lack has half a row.
    shares: np.ndarray
    #: Whether each label was fitted against the rest, and so has a logistic probability of its own.
    against_rest: bool = False

    def log_probabilities(self, features: "np.ndarray | csr_array") -> np.ndarray:
        """A row for each row of `features`, and a column for each label."""
        if not isinstance(self.weights, np.ndarray):
            product = features[:, self.columns] @ self.weights
        elif isinstance(features, np.ndarray):
            product = features @ self.weights
        else:
            padded = np.pad(self.weights, ((1, 0), (0, 0)))
            product = _renumbered(features, self.columns) @ padded
        scores = (
            product if isinstance(product, np.ndarray) else product.toarray()
        ) + self.intercepts
        return log_softmax(-np.logaddexp(0, -scores) if self.against_rest else scores)

    def save(self, path: Path) -> None:
        parts = dict(vars(self))
        if not isinstance(self.weights, np.ndarray):
            parts |= {"weights": self.weights.data, "indices": self.weights.indices}
            parts["indptr"] = self.weights.indptr
        arrays.save(path, parts)

    @classmethod
    def load(cls, path: Path) -> Self:
        from scipy.sparse import csr_array

        saved: dict[str, Any] = arrays.load(path)
        if "indptr" in saved:
            parts = saved["weights"], saved.pop("indices"), saved.pop("indptr")
            saved["weights"] = csr_array(parts, (len(saved["columns"]), len(saved["shares"])))
        return cls(**saved)


def _used(indices: np.ndarray, least: int) -> np.ndarray:
    """The columns that occur at least so often."""
    found, times = np.unique(indices, return_counts=True)
    return found[times >= least].astype(np.int32)


def _renumbered(features: "csr_array", columns: np.ndarray) -> "csr_array":
    """A column that holds all the others, and then these ascending columns."""
    from scipy.sparse import csr_array

    if features.nnz < _FEW_COUNTS:
        at = np.searchsorted(columns, features.indices, "right").astype(np.int32)
        places = at * (np.append(-1, columns)[at] == features.indices)
    else:
        place_of = np.zeros(features.shape[1], np.int32)
        place_of[columns] = np.arange(1, len(columns) + 1, dtype=np.int32)
        places = place_of.take(features.indices)
    parts = features.data, places, features.indptr
    return csr_array(parts, (features.shape[0], len(columns) + 1))


def fit(
    features: "np.ndarray | csr_array",
    labels: np.ndarray,
    n_labels: int,
    weights: np.ndarray | None = None,
    *,
    least: int = 1,
    steps: int = 500_000,
    bayes: bool = False,
) -> Linear:
    """A model of two or more labels, from true-or-false columns, embeddings or sparse counts.

    Sparse features on fewer than `least` rows are ignored, and about `steps` rows are visited.
    """
    from scipy.sparse import csr_array

    weights = np.ones(len(labels)) if weights is None else weights
    counts = np.bincount(labels, weights, n_labels)
    shares, seen = counts.clip(0.5) / counts.clip(0.5).sum(), np.unique(labels)
    dense, by_sgd = isinstance(features, np.ndarray), False
    if isinstance(features, np.ndarray):
        columns = np.arange(features.shape[1])
    else:
        columns = _used(features.indices, least)
        features = _renumbered(features, columns)[:, 1:]
    if isinstance(features, np.ndarray) and features.dtype != bool:
        fitted = _of_embeddings(features, labels, weights)
    elif bayes or n_labels > MANY_LABELS:
        return _naive_bayes(columns, csr_array(features), labels, weights, shares, seen)
    elif dense or not len(columns):
        values = features if dense else csr_array(features).toarray() > 0
        fitted = _multinomial(values, labels, weights)
    elif by_sgd := csr_array(features).nnz * len(seen) > _EXACTLY:
        fitted = _against_rest(features, labels, weights, steps)
    else:
        fitted = logistic.fit(features, labels, weights, _WORDS_C, tolerance=1e-3).astype(
            np.float32
        )
    table = np.zeros((len(fitted), n_labels), fitted.dtype)
    table[-1] = _NEVER
    table[:, seen] = fitted
    return Linear(columns, table[:-1], table[-1], shares, by_sgd)


def _against_rest(
    features: "csr_array", labels: np.ndarray, weights: np.ndarray, steps: int
) -> np.ndarray:
    """Logistic regression by averaged SGD. The last row is the intercepts."""
    from sklearn.linear_model import SGDClassifier

    model = SGDClassifier(
        loss="log_loss",
        alpha=1 / _WORDS_C_BY_SGD / len(labels),
        learning_rate="constant",
        eta0=0.05,
        average=True,
        # A large corpus converges in few passes.
        max_iter=int(np.clip(steps // len(labels), 1 + (len(labels) < _ONE_PASS), 20)),
        tol=None,
        random_state=0,
    ).fit(features, labels, sample_weight=weights)
    fitted = np.vstack([model.coef_.T, model.intercept_]).astype(np.float32)
    return np.hstack([-fitted, fitted]) if len(model.classes_) == 2 else fitted


def _of_embeddings(vectors: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Logistic regression on standardised columns. The last row is the intercepts."""
    from sklearn.linear_model import LogisticRegression

    mean, spread = vectors.mean(axis=0), vectors.std(axis=0).clip(1e-6)
    model = LogisticRegression(C=_EMBEDDINGS_C / vectors.shape[1], tol=1e-3, max_iter=1000)
    model.fit((vectors - mean) / spread, labels, weights)
    slopes = (model.coef_ / spread).T
    fitted = np.vstack([slopes, model.intercept_ - mean @ slopes]).astype(np.float32)
    return np.hstack([np.zeros_like(fitted), fitted]) if len(model.classes_) == 2 else fitted


def _multinomial(fired: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Logistic regression with equal rows fitted as one. The last row is the intercepts."""
    # As `np.packbits` would, which is slow across columns.
    octets = np.zeros((fired.shape[1] // 8 + 1, len(labels)), np.uint8)
    for i, column in enumerate(fired.T):
        octets[i // 8] |= column * np.uint8(128 >> i % 8)
    packed = pl.DataFrame({str(i): octet for i, octet in enumerate(octets)})
    rows = packed.with_columns(label=labels, weight=weights).group_by(*packed.columns, "label")
    grouped = rows.agg(pl.sum("weight").round(6)).sort(*packed.columns, "label")
    distinct = np.unpackbits(grouped[packed.columns].to_numpy(), axis=1, count=fired.shape[1])
    labels, weights = grouped["label"].to_numpy(), grouped["weight"].to_numpy()
    return logistic.fit(distinct.astype(float), labels, weights, c=1.0)


def _naive_bayes(
    columns: np.ndarray,
    features: "csr_array",
    labels: np.ndarray,
    weights: np.ndarray,
    shares: np.ndarray,
    seen: np.ndarray,
) -> Linear:
    """With many labels, dense weights would fill memory. These are as sparse as the counts."""
    from scipy.sparse import csr_array

    one_hot = csr_array((weights, (np.arange(len(labels)), labels)), (len(labels), len(shares)))
    counts = (features.T.astype(np.float32) @ one_hot).tocsr()
    counts.sort_indices()
    # A feature is smoothed towards the shares by how seldom two of its rows have one label.
    n, squares, chance = counts.sum(axis=1), counts.power(2).sum(axis=1), shares @ shares
    twos = (n * (n - 1)).clip(0)
    alike = ((squares - n - chance * twos) / ((1 - chance) * twos + _DOUBT)).clip(0, 0.999)
    trust = np.repeat(alike / (1 - alike), np.diff(counts.indptr))
    counts.data = np.log1p(counts.data * trust / shares[counts.indices]).astype(np.float32)
    counts.eliminate_zeros()
    intercepts = np.full(len(shares), _NEVER)
    intercepts[seen] = np.log(shares[seen])
    few = len(shares) <= MANY_LABELS
    return Linear(columns, counts.toarray() if few else counts, intercepts, shares)
