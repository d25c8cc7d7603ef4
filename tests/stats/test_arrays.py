from collections import Counter

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as of_numpy
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from corpus_stats.stats import arrays, groups

ARRAYS = of_numpy.arrays(
    st.sampled_from(["?", "i1", "u4", "i8", "f2", "f8", "U3"]),
    of_numpy.array_shapes(min_dims=0, min_side=0),
)


@given(st.dictionaries(st.text(), ARRAYS))
def test_arrays_come_back_as_they_were_saved(tmp_path, saved):
    saved = {name: own.T for name, own in saved.items()}
    arrays.save(tmp_path / "a.bin", saved)
    loaded = arrays.load(tmp_path / "a.bin")
    assert list(loaded) == list(saved)
    for name, own in saved.items():
        np.testing.assert_array_equal(loaded[name], own, strict=True)


@given(st.lists(st.tuples(st.integers(0, 59), st.integers(0, 59)), max_size=80))
def test_linked_points_are_those_of_scipys_components(links):
    one, other = np.array(links, int).reshape(-1, 2).T
    graph = coo_array((np.ones(len(one)), (one, other)), shape=(60, 60))
    component = connected_components(graph, directed=False)[1]
    least = [np.flatnonzero(component == own)[0] for own in component]
    assert groups.least_linked(60, one, other).tolist() == least


def test_a_long_shuffled_chain_is_one_group():
    chain = np.random.default_rng(0).permutation(100_000)
    assert not groups.least_linked(len(chain), chain[:-1], chain[1:]).any()


@given(st.lists(st.sampled_from([0, 1, 2, 3, 2**63, 2**63 + 1, 2**64 - 1]), max_size=9))
def test_repeats_are_those_that_a_count_finds(numbers):
    column, counts = pl.Series(numbers, dtype=pl.UInt64), Counter(numbers)
    assert groups.is_repeated(column).to_list() == [counts[n] > 1 for n in numbers]
    assert Counter(groups.repeats(column)) == counts - Counter(counts.keys())
