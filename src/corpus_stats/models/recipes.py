"""The two ways to train a bow or an infersent: our own, and that of the paper's authors."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from corpus_stats.errors import CorpusStatsError, listing

DEFAULT_RECIPE = "adam"
#: A small corpus needs many epochs to leave a plateau, so patience is counted in pairs as well.
_PATIENCE_EPOCHS, _PATIENCE_PAIRS = 2, 100_000


@dataclass(frozen=True)
class Recipe:
    optimiser: Callable[[Iterable[nn.Parameter]], torch.optim.Optimizer]
    #: From the dev accuracies so far and the pairs in an epoch: the next rate, or None to stop.
    rate: Callable[[Sequence[float], int], float | None]
    #: Pairs are sorted by length within this many batches. At 1, batches are wholly random.
    pool: int
    #: Three linear layers with nothing between them, in place of two with a ReLU and dropout.
    linear: bool
    #: Whether sentences begin with <s> and end with </s>.
    marks: bool


def _stale_epochs(history: Sequence[float]) -> list[int]:
    """After each epoch, how many have passed since the best one."""
    return [epoch - int(np.argmax(history[: epoch + 1])) for epoch in range(len(history))]


def _halving(history: Sequence[float], pairs: int) -> float | None:
    shares = [
        min(stale / _PATIENCE_EPOCHS, stale * pairs / _PATIENCE_PAIRS)
        for stale in _stale_epochs(history)
    ]
    if any(share >= 1 for share in shares):
        return None
    return 0.001 * 0.5 ** sum(share >= 0.5 for share in shares)


def _shrinking(history: Sequence[float], pairs: int) -> float | None:
    """The schedule of Conneau et al. (2017), which the paper follows."""
    rate = 0.1 * 0.99 ** len(history) * 0.2 ** sum(stale > 0 for stale in _stale_epochs(history))
    return rate if rate >= 1e-5 else None


RECIPES = {
    "adam": Recipe(
        lambda weights: torch.optim.Adam(weights, fused=True),
        _halving,
        pool=50,
        linear=False,
        marks=False,
    ),
    "paper": Recipe(torch.optim.SGD, _shrinking, pool=1, linear=True, marks=True),
}


def recipe_named(name: str) -> Recipe:
    if name not in RECIPES:
        raise CorpusStatsError(f"No recipe is named {name!r}. Choose from {listing(RECIPES)}.")
    return RECIPES[name]
