"""Files that could be read in a wrong way without anyone's noticing."""

import random

import polars as pl
import pytest

import corpus_stats
from corpus_stats.errors import CorpusStatsError
from corpus_stats.predictions.prose import chosen

OPTIONS = ["Red", "Green", "Blue", "The statement is incorrect"]


@pytest.mark.parametrize(
    ("reply", "place"),
    [
        ("The answer is B.\n\nWait, that's wrong. It should be C.", None),
        ("The answer is B. Actually, it is (C).", None),
        ("The answer is B. Actually, it is B that fits best.", 1),
        ("The answer is B. Actually, this is a hard one.", 1),
        ("B) Green - incorrect\nC) Blue - correct", None),
        ("B. This one is wrong.\nC. This one is correct.", None),
        ("D) The statement is incorrect", 3),
        ("B) Green\n\nThe others:\nA) Red - incorrect", 1),
    ],
)
def test_a_reply_is_not_scored_as_an_option_that_it_rejects(reply, place):
    assert chosen(reply, OPTIONS) == place


@pytest.fixture
def quiz(corpus_file):
    rng = random.Random(0)
    items = [
        {"id": f"q{n}", "question": f"Which {n}?", "choices": OPTIONS, "answer": rng.randrange(4)}
        for n in range(60)
    ]
    return corpus_stats.audit(corpus_file(items), quick=True), pl.DataFrame(items)


def letters(places):
    return pl.Series(["ABCD"[place] for place in places])


def test_the_corpuss_ids_are_ids_under_any_name(quiz):
    audit, items = quiz
    audit.join(items.select(key="id", prediction=letters(items["answer"])).reverse(), "m")
    assert audit.sql("SELECT accuracy FROM model_scores").item() == 1


def test_losses_and_another_key_stop_the_join(quiz):
    audit, items = quiz
    losses = [[1.0 + (n != key) + n / 10 for n in range(4)] for key in items["answer"]]
    with pytest.raises(CorpusStatsError, match="% of the items, but the lowest in 100"):
        audit.join(items.select("id", scores=pl.Series(losses)), "m")
    other = letters((items["answer"] + 1) % 4)
    with pytest.raises(CorpusStatsError, match="They disagree in 60 of 60"):
        audit.join(items.select("id", prediction=other, reference=other), "m")


@pytest.mark.parametrize("layout", ["{id},{label}", "{id}\t{label}"])
@pytest.mark.parametrize("header", [False, True])
def test_a_file_of_labels_with_ids_is_matched_by_them(measured, corpus_file, save, layout, header):
    rows = [{"id": n, "premise": f"p {n}", "hypothesis": f"h {n}"} for n in range(12)]
    lines = [layout.format(id=n, label=("yes", "no", "no")[n % 3]) for n in reversed(range(12))]
    lines[:0] = [layout.format(id="id", label="label")] * header
    labels = save("\n".join(lines) + "\n", "key.txt")
    found = measured(corpus_file(rows), quick=True, labels=[labels])
    assert found("SELECT pair FROM pairs WHERE label = 'yes' ORDER BY 1") == [
        (0,),
        (3,),
        (6,),
        (9,),
    ]
    with pytest.raises(CorpusStatsError, match="no column of ids"):
        measured(corpus_file([{"premise": "p q", "hypothesis": "h i"}] * 12), labels=[labels])
