from pathlib import Path

import numpy as np
import pytest

from corpus_stats.errors import CorpusStatsError
from corpus_stats.models.vectors import Vectors


def vectors(text):
    Path("glove.txt").write_text(text, encoding="utf-8")
    return Vectors.at("glove.txt")


@pytest.mark.parametrize("header", ["", "5 2\n"])
def test_a_word_takes_its_own_vector_before_that_of_its_lower_case(header):
    table = vectors(header + "the 1 2\n. . . 9 9\n. 3 4\r\nThe 5 6 \n\ncafé 7 8\n").table(
        ["The", "THE", ".", "Café"]
    )
    assert table.tolist() == [[5, 6], [1, 2], [3, 4], [7, 8]]


def test_a_made_up_word_gets_the_same_gaussian_vector_every_time_at_the_scale_of_the_table():
    wide = vectors("a " + " ".join(["3", "-3"] * 2000))
    boffy, other = wide.table(["boffy", "wug"])
    assert np.array_equal(wide.table(["a", "Boffy"])[1], boffy)
    assert (boffy.mean(), boffy.std()) == pytest.approx((0, 3), abs=0.2)
    assert abs(np.corrcoef(boffy, other)[0, 1]) < 0.1


@pytest.mark.parametrize(
    ("text", "line"), [("", 1), ("word\n", 1), ("a b c\n", 1), ("a 1 2\nb 1\n", 2), ("a nan\n", 1)]
)
def test_a_file_that_is_not_vectors_is_refused_with_its_line(text, line):
    with pytest.raises(CorpusStatsError, match=f"line {line}: expected a word"):
        vectors(text).table(["a"])


def test_vectors_come_from_a_spacy_pipeline():
    import spacy

    pipeline = spacy.blank("en")
    pipeline.to_disk("without")
    pipeline.vocab.set_vector("cat", np.array([1, 2, 3], dtype="float32"))
    pipeline.to_disk("with")
    assert Vectors.at("with").table(["Cat"]).tolist() == [[1, 2, 3]]
    with pytest.raises(CorpusStatsError, match="has no word vectors"):
        Vectors.at("without")
    with pytest.raises(CorpusStatsError, match="no vectors at glove"):
        Vectors.at("glove.840B.txt")
