import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax

from corpus_stats.stats.information import LogProbabilities, best_weights


@pytest.mark.parametrize("seed", range(20))
def test_the_weights_are_as_likely_as_scipys(seed):
    """Members may be timid, overconfident, misleading, useless or nearly one another."""
    rng = np.random.default_rng(seed)
    labels, prior = rng.integers(3, size=400), np.log(np.full((400, 3), 1 / 3))
    shared = rng.normal(size=(400, 3))
    ratios = [
        rng.choice([0.02, 1, 10])
        * (rng.choice([-1, 0, 1, 3]) * np.eye(3)[labels] + shared + rng.normal(size=(400, 3)) / 3)
        for _ in range(1 + seed % 6)
    ]

    def loss(weights):
        logs = log_softmax(prior + np.tensordot(weights, ratios, 1), axis=1)
        return -logs[np.arange(400), labels].mean()

    theirs = minimize(loss, np.zeros(len(ratios)), bounds=[(0, 4)] * len(ratios))
    ours = best_weights([LogProbabilities(prior, own) for own in ratios], labels)
    assert all(0 <= weight <= 4 for weight in ours)
    assert loss(ours) <= theirs.fun + 1e-3


def test_a_model_that_says_nothing_has_no_weight():
    blank = LogProbabilities(np.log(np.full((6, 2), 0.5)), np.zeros((6, 2)))
    assert best_weights([blank], np.arange(6) % 2) == [0]
