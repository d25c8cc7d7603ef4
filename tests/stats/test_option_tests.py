import numpy as np
import polars as pl
import pytest
from scipy.stats import binomtest

from corpus_stats.stats.options import against_chance, pull


def rows(right, cluster):
    frame = pl.DataFrame({"right": right, "cluster": cluster})
    return frame.with_columns(cue=0, chance=0.5, shares_cluster=pl.col("cluster").is_duplicated())


def test_independent_items_get_the_binomial_test_and_copies_add_nothing():
    right = np.arange(60) < 41
    once = against_chance(rows(right, np.arange(60)), "cue")["p_value"][0]
    thrice = against_chance(rows(right.repeat(3), np.arange(60).repeat(3)), "cue")["p_value"][0]
    assert once == pytest.approx(binomtest(41, 60).pvalue)
    assert thrice == pytest.approx(once)


@pytest.mark.parametrize(("drawn", "least", "most"), [(0, 0, 6), (0.3, 190, 200)])
def test_a_pull_is_found_where_it_is_planted_and_not_in_an_accurate_model(drawn, least, most):
    random, found = np.random.default_rng(0), 0
    for _ in range(200):
        options, right = random.integers(2, 6, 400), random.random(400) < 0.7
        knows = random.random(400) < 0.8
        picked = np.where(right, knows, ~knows & (random.random(400) < 1 / (options - 1)))
        picked |= random.random(400) < drawn
        found += pull(picked.astype(float), right, options, np.arange(400))[1] <= 0.01
    assert least <= found <= most
