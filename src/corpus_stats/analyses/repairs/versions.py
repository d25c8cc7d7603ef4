"""The versions of a split that a proof sets side by side."""

from dataclasses import dataclass

import numpy as np

from corpus_stats.analyses.repairs.split import Split
from corpus_stats.stats import repair
from corpus_stats.stats.groups import effective_groups

ORIGINAL, RESULT, RANDOM, SHUFFLED = "Original", "Result", "Random subset", "Shuffled weights"


@dataclass(frozen=True)
class Version:
    name: str
    split: Split
    #: For each unit. One that was dropped has 0.
    weights: np.ndarray

    @property
    def effective(self) -> float:
        """How many units of equal weight would be worth as much."""
        return effective_groups(self.weights)


def reweighed(split: Split, weights: np.ndarray) -> list[Version]:
    """The original, the result, and a control that drops or weighs as much, but at random."""
    control = RANDOM if np.isin(weights, (0, 1)).all() else SHUFFLED
    return [
        Version(ORIGINAL, split, np.ones(len(weights))),
        Version(RESULT, split, weights),
        Version(control, split, repair.shuffled(weights, split.rows.strata)),
    ]
