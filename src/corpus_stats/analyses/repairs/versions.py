"""The versions of a split that a proof sets side by side."""

from dataclasses import dataclass

import numpy as np

from corpus_stats.stats.groups import effective_groups

ORIGINAL, RESULT, RANDOM = "Original", "Result", "Random subset"


@dataclass(frozen=True)
class Version:
    name: str
    #: For each unit. One that was dropped has 0.
    weights: np.ndarray
    #: For each labelled row.
    labels: np.ndarray

    @property
    def effective(self) -> float:
        """How many units of equal weight would be worth as much."""
        return effective_groups(self.weights)


def reweighed(labels: np.ndarray, weights: np.ndarray) -> list[Version]:
    """The original, the result, and a random subset of the result's effective size."""
    result, n = Version(RESULT, weights, labels), len(weights)
    at_random = np.random.default_rng(0).permutation(n) < round(result.effective)
    return [Version(ORIGINAL, np.ones(n), labels), result, Version(RANDOM, at_random * 1.0, labels)]


def relabelled(before: np.ndarray, after: np.ndarray) -> list[Version]:
    """No row is dropped, so a random subset of the same size would be the original."""
    everything = np.ones(len(before))
    return [Version(ORIGINAL, everything, before), Version(RESULT, everything, after)]
