import os
from itertools import permutations

import polars as pl
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from nltk import edit_distance
from spacy.language import Language

from corpus_stats.errors import CorpusStatsError
from corpus_stats.text import distances
from corpus_stats.text.distances import MEASURES, pairing_distance


def measure(name, first, second, language="en", parser=None):
    return MEASURES[name](pl.Series([first]), pl.Series([second]), language, parser).item()


@pytest.mark.parametrize(
    ("first", "second", "language", "edits"),
    [
        ("The dog bit the man.", "the man bit the dog", "en", 0),
        ("a form", "a from", "en", 1),
        ("ca", "abc", "en", 2),  # The restricted form of the distance gives 3.
        ("red hat", "big red hat", "en", 3),
        ("He left. “She stayed.”", "he left, she stayed", "en", 0),
        ("I can’t. Go—now.", "I can't go now", "en", 0),
        ("", "two words", "en", 8),
        ("", "", "en", 0),
        ("le chat", "les chats", "fra", 2),
        ("लड़का", "लड़की", "hin", 1),  # They differ in a final vowel sign.
    ],
)
def test_lexical_distance_counts_edits(first, second, language, edits):
    assert measure("lexical_distance", first, second, language) == edits


WORDS = st.lists(st.text("abc", min_size=1, max_size=4), max_size=4)


@given(WORDS, WORDS)
def test_the_pairing_is_the_best_of_all_pairings(first, second):
    size = max(len(first), len(second))
    a, b = ([*side, *[""] * (size - len(side))] for side in (first, second))
    best = min(
        sum(edit_distance(x, y, transpositions=True) for x, y in zip(a, order, strict=True))
        for order in permutations(b)
    )
    assert pairing_distance(first, second) == best


@Language.component("written_parse", assigns=["token.dep"])
def written_parse(doc):
    """Reads the parse from words such as `nsubj2`: a relation, and its head's position."""
    for token in doc:
        if not token.is_punct:
            token.dep_, token.head = token.text[:-1], doc[int(token.text[-1])]
    return doc


@pytest.mark.parametrize(
    ("first", "second", "edits"),
    [
        ("nsubj1 ROOT1 dobj1", "nsubj1 ROOT1 dobj1 .", 0),
        ("nsubj1 ROOT1 dobj1", "nsubj1 ROOT1 advmod1", 1),
        ("nsubj1 ROOT1", "det1 nsubj2 ROOT2 dobj2", 2),
        ("nsubj1 ROOT1", "nsubj1 ROOT1 nsubj3 ROOT3", 2),
        ("", "nsubj1 ROOT1", 2),
    ],
)
def test_syntactic_distance_counts_node_edits(monkeypatch, first, second, edits):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("written_parse")
    monkeypatch.setattr(distances, "load_pipeline", lambda name: pipeline)
    assert measure("syntactic_distance", first, second, parser="written") == edits


def test_syntactic_distance_says_that_it_needs_a_parser(tmp_path):
    spacy.blank("en").to_disk(tmp_path / "blank")
    for parser, said in [
        (None, "needs a parser"),
        ("no_such_pipeline", "Cannot load"),
        (str(tmp_path / "blank"), "has no dependency parser"),
    ]:
        with pytest.raises(CorpusStatsError, match=said):
            measure("syntactic_distance", "a", "b", parser=parser)


def test_a_real_parser_sees_structure_and_not_words():
    parser = os.environ.get("CORPUS_STATS_TEST_PARSER")
    if not parser:
        pytest.skip("needs an English spaCy pipeline: set CORPUS_STATS_TEST_PARSER")
    first = "The dog chased the cat."
    assert measure("syntactic_distance", first, "A girl read a book.", parser=parser) == 0
    assert measure("syntactic_distance", first, "The dog chased the old cat.", parser=parser) == 1


def test_the_measure_reaches_sql_and_a_users_cue(cli, query, corpus_file, tmp_path):
    rows = [("A red hat.", "A red hta.", "entailment"), ("A red hat.", "A hat.", "neutral")]
    cues = tmp_path / "cues.toml"
    cues.write_text('[[cue]]\nname = "typo"\nsql = "lexical_distance = 1"\n')
    cli("run", corpus_file(rows), "--measure", "lexical_distance", "--cues", cues)
    found = query("SELECT lexical_distance AS d FROM pair_features ORDER BY pair")
    assert found == [{"d": 1}, {"d": 3}]
    assert query("SELECT pair FROM cue_hits WHERE cue = 'typo'") == [{"pair": 0}]
