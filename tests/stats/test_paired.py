import numpy as np
import pytest
from statsmodels.stats.contingency_tables import mcnemar

from corpus_stats.stats.paired import difference

LEVEL = 0.01 / 23


def moves(rng, n, up, down):
    return rng.choice([1, -1, 0], n, p=[up, down, 1 - up - down])


def test_no_p_value_is_below_mcnemars():
    found = difference(np.array([1] * 14 + [-1] * 3 + [0] * 133), np.arange(150), LEVEL)
    exact = mcnemar([[0, 14], [3, 133]]).pvalue
    assert found.effect == pytest.approx(11 / 150)
    assert exact * 0.999 <= found.p_value < exact * 1.5


def test_arms_that_never_differ_still_have_an_interval():
    found = difference(np.zeros(150, int), np.arange(150), LEVEL)
    assert found.p_value == 1
    assert -found.low == found.high == pytest.approx(0.018, abs=0.001)


@pytest.mark.parametrize("size", [1, 10])
def test_intervals_cover_when_the_pairs_of_a_group_move_together(size):
    rng, group = np.random.default_rng(0), np.arange(300) // size
    found = [
        difference(moves(rng, 300 // size, 0.3, 0.1).repeat(size), group, LEVEL) for _ in range(400)
    ]
    assert 0.92 <= np.mean([each.low <= 0.2 <= each.high for each in found]) <= 0.98


@pytest.mark.parametrize("noise", [0.0, 0.1])
def test_the_detectable_effect_is_found_about_four_times_in_five(noise):
    rng, group = np.random.default_rng(0), np.arange(150)
    null = np.repeat([1, -1, 0], [round(150 * noise)] * 2 + [150 - 2 * round(150 * noise)])
    size = difference(null, group, LEVEL).detectable

    def power(effect):
        drawn = (moves(rng, 150, noise + effect, noise) for _ in range(300))
        return np.mean([difference(each, group, LEVEL).p_value <= LEVEL for each in drawn])

    # It errs on the safe side where no answer moves by chance, but not by a third.
    assert power(size) >= 0.75 > power(size * 2 / 3)


def test_one_group_shows_nothing():
    found = difference(np.ones(150, int), np.zeros(150, int), LEVEL)
    assert (found.p_value, found.low, found.detectable) == (1, None, None)
