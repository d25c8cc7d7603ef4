from pathlib import Path

import numpy as np
import polars as pl
import pytest

from corpus_stats.errors import CorpusStatsError
from corpus_stats.models.loading import load_model
from corpus_stats.models.prompt import Asked, Prompt
from corpus_stats.models.scoring import Scorer
from corpus_stats.settings.probe import Asking

PAIRS = pl.DataFrame({"premise": ["p" * (n % 50) for n in range(200, 0, -1)], "hypothesis": "h"})
MODULE = """
import os, pathlib

def answer(premises, hypotheses):
    log = pathlib.Path("asked.txt")
    if log.exists() and os.environ.get("DIE"):
        os._exit(9)
    with log.open("a") as stream:
        stream.writelines(premise + "\\n" for premise in premises)
    return [{"even": 0.75, "odd": 0.25} if len(p) % 2 == 0 else {"odd": 1} for p in premises]
"""


def test_a_function_starts_afresh_after_a_kill_and_sees_each_pair_once_shortest_first(
    cli, start, corpus_file, save
):
    save(MODULE, "mine.py")
    lengths = [n % 50 + 1 for n in range(200, 0, -1)]
    corpus = corpus_file([("p" * n, "h", "odd") for n in lengths])
    command = ("predict", "mine:answer", corpus, "--output", "p.csv")
    assert start(*command, env={"DIE": "1"}).wait() == 9
    Path("asked.txt").unlink()
    cli(*command)
    assert list(map(len, Path("asked.txt").read_text().split())) == list(range(1, 51))
    assert pl.read_csv("p.csv").select("predicted", "p_even").rows() == [
        ("odd", 0.0) if n % 2 else ("even", 0.75) for n in lengths
    ]


def test_a_stopped_functions_old_answers_are_never_mixed_with_its_new_ones(tmp_path):
    weights = {"label": "old", "calls": 0}

    def model(premises, hypotheses):
        weights["calls"] += 1
        if weights["calls"] == 2:
            raise TimeoutError("no reply")
        return [weights["label"]] * len(premises)

    with pytest.raises(CorpusStatsError, match="raised TimeoutError: no reply"):
        load_model(model, workspace=tmp_path).predict(PAIRS)
    weights["label"] = "new"
    assert set(load_model(model, workspace=tmp_path).predict(PAIRS)["predicted"]) == {"new"}


def test_a_lasting_models_answers_are_reused_and_damaged_ones_asked_again(tmp_path):
    asked = []

    class Lengths:
        def predict(self, pairs):
            asked.append(len(pairs))
            return pairs.select(predicted_score=pl.col("premise").str.len_chars())

    scorer = Scorer("lengths", Lengths(), 100, tmp_path / "kept")
    scorer.predict(PAIRS.head(10))
    assert scorer.predict(PAIRS)["predicted_score"].to_list() == list(map(len, PAIRS["premise"]))
    for path in (tmp_path / "kept").iterdir():
        path.write_bytes(b"PAR1")
    assert len(scorer.predict(PAIRS)) == 200
    assert asked == [10, 40, 50]


@pytest.mark.parametrize(
    ("answers", "said"),
    [
        (["a"], "1 answers for 2 examples"),
        ("ab", "a str, and not a list"),
        (["a", None], "None for a pair"),
        ([0.3, 0.4], "0.3 for a pair"),
        ([{"a": 2.0, "b": -1.0}] * 2, "not probabilities"),
        ([{"a": float("nan")}] * 2, "not probabilities"),
    ],
)
def test_unusable_answers_are_refused(answers, said):
    with pytest.raises(CorpusStatsError, match=said):
        load_model(lambda premises, hypotheses: answers).predict(PAIRS.head(2))


@pytest.mark.parametrize(
    "answers", [np.array([1, 0]), np.array([[0.1, 0.9], [0.8, 0.2]]), ["LABEL_1", "0"]]
)
def test_numbered_answers_take_the_label_names(answers):
    model = load_model(lambda premises, hypotheses: answers, Asking(label_names=["no", "yes"]))
    assert model.predict(PAIRS.head(2))["predicted"].to_list() == ["yes", "no"]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("mine:missing", "no function 'missing'. It has: 'answer'"),
        ("absent:answer", "No module named 'absent'"),
        ("sub/absent.py:answer", "There is no file"),
    ],
)
def test_a_wrong_reference_is_explained(save, source, said):
    save(MODULE, "mine.py")
    with pytest.raises(CorpusStatsError, match=said):
        load_model(source)


def test_braces_in_a_pair_or_a_prompt_stay_text():
    prompt = Prompt('{premise} / {hypothesis} {"answer":', {side: side for side in Asked._fields})
    assert prompt.filled(Asked("{hypothesis}", r"\1")) == r'{hypothesis} / \1 {"answer":'
