"""Greedy removal of the pairs that carry the strongest cues for their own label.

After Wu et al. (2022), "Generating Data to Mitigate Spurious Correlations in Natural Language
Inference Datasets". They admit pairs batch by batch; this starts from all pairs and takes away.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from corpus_stats.stats.ngram_tests import z_score

if TYPE_CHECKING:
    from scipy.sparse import csr_array

#: Each round removes this share of the original pairs, and then measures again.
_BATCH = 0.0025
#: N-grams nearly as strong as the limit count too, or they would cross it as others are removed.
_BLAMED_FROM = 0.8


def z_scores(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """`counts` has a row for each n-gram and a column for each label. Undefined scores are 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        z = z_score(counts, counts.sum(axis=1, keepdims=True), totals / totals.sum())
    return np.nan_to_num(z, nan=0.0)  # type: ignore[no-any-return]


def filter_pairs(
    ngrams: "csr_array",
    labels: np.ndarray,
    max_z: float,
    min_keep: float,
    advance: Callable[[float], None],
) -> tuple[np.ndarray, float, float]:
    """Which pairs to keep, and the largest z before and after. `ngrams` is pairs by n-grams."""
    n, n_labels = len(labels), int(labels.max()) + 1
    one_hot = np.eye(n_labels)[labels]
    counts, totals = ngrams.T @ one_hot, one_hot.sum(axis=0)
    members = [np.flatnonzero(labels == label) for label in range(n_labels)]
    by_label = [ngrams[rows] for rows in members]
    keep, floor = np.ones(n, bool), int(np.ceil(min_keep * n))
    z = z_scores(counts, totals)
    before = float(z.max(initial=0))
    while z.max(initial=0) > max_z and (spare := int(keep.sum()) - floor) > 0:
        blame = np.zeros(n)
        for label, rows in enumerate(members):
            blame[rows] = by_label[label] @ np.clip(z[:, label] - _BLAMED_FROM * max_z, 0, None)
        blame[~keep] = 0
        size = min(max(1, round(_BATCH * n)), spare, int((blame > 0).sum()))
        if not size:
            break
        worst = np.flatnonzero(blame >= np.partition(blame, -size)[-size])
        worst = worst[np.argsort(-blame[worst], kind="stable")[:size]]
        keep[worst] = False
        counts -= ngrams[worst].T @ one_hot[worst]
        totals -= one_hot[worst].sum(axis=0)
        z = z_scores(counts, totals)
        advance(size)
    return keep, before, float(z.max(initial=0))
