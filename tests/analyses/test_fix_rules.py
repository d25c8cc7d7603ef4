from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_stats.analyses.repairs import shuffling, texts
from corpus_stats.corpora.edits import Example
from corpus_stats.kinds.choice.places import speaks_of_others


@pytest.mark.parametrize(
    "option",
    [
        *("All of the above", "none of these", "Both A and B", "(a) and (c)", "a, b, and c"),
        *("Neither", "Both are correct.", "B or C", "A only", "Same as option 2", "以上都对"),
        *("All of these options.", "Either (A) or (B) is true", "b & d", "All the above are right"),
        *("Both 2 and 3.", "a. and c. above", "a. and b.", "Either of the first two", "Same as A"),
    ],
)
def test_an_option_that_speaks_of_the_others_is_noticed(option):
    assert speaks_of_others("Why?", ("one", option))


@pytest.mark.parametrize("option", ["I and II only", "Vitamin A", "A dog and a cat", "All mammals"])
def test_other_options_are_free_to_move(option):
    assert not speaks_of_others("Why?", ("one", option))


@given(
    st.lists(st.tuples(st.integers(2, 5), st.integers(0, 1), st.sampled_from("ab")), max_size=60)
)
def test_keys_are_spread_evenly_in_each_part_and_number_of_options(drawn):
    items = {i: Example("", tuple("vwxyz"[:n]), keys=(key,)) for i, (n, key, _) in enumerate(drawn)}
    orders = shuffling.orders(items, {i: part for i, (*_, part) in enumerate(drawn)})
    places = Counter((n, part, orders[i].index(key)) for i, (n, key, part) in enumerate(drawn))
    for i, (n, _, part) in enumerate(drawn):
        assert sorted(orders[i]) == list(range(n))
        counts = [places[n, part, place] for place in range(n)]
        assert max(counts) - min(counts) <= 1


@pytest.mark.parametrize(
    ("word", "before", "after"),
    [
        ("zork", "Zork zork is a ZORK film, zork.", "is a film,."),
        ("zork", "zorky,  unzork (zork)", "zorky,  unzork ()"),
        ("can", "I can't, but he can go", "I can't, but he go"),
        ("a.b", "a.b axb", "axb"),
        ("电影", "这电影好", "这好"),
    ],
)
def test_a_word_is_deleted_and_its_neighbours_are_not(word, before, after):
    assert texts.without_word(word)(before) == after


def test_marks_go_and_dots_and_indentation_stay():
    edit = texts.without_marks(("ends_full_stop", "trailing_space", "has_double_space"))
    assert [*map(edit, ["a  b. ", "so...", "if:\n  x", "."])] == ["a b", "so...", "if:\n  x", "."]


def test_an_abbreviation_keeps_its_last_full_stop():
    edit = texts.without_marks(("ends_full_stop",))
    assert [*map(edit, ["In the U.S.", "At 5 p.m.", "Plan B.", "It is 2.5."])] == [
        "In the U.S.",
        "At 5 p.m.",
        "Plan B",
        "It is 2.5",
    ]
