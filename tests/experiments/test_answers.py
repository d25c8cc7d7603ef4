import numpy as np
import polars as pl
import pytest

from corpus_stats.experiments.answers import verdict

LABELS = ("entailment", "contradiction", "neutral")


def judged(random, shares, pairs=334):
    """The verdict on a model with these shares of each answer, by gold label."""
    rows = [
        ("m", test, gold, answer, int(n))
        for test in ("same", "more-less", "not")
        for gold, row in zip(LABELS, shares, strict=False)
        for answer, n in zip(LABELS, random.multinomial(pairs, row), strict=True)
    ]
    return verdict(pl.DataFrame(rows, ["run", "test", "gold", "predicted", "n"], orient="row"))


@pytest.mark.parametrize("coin", [(0.5, 0.5, 0), (0.9, 0.05, 0.05)])
def test_a_coin_gets_no_credit(coin):
    random = np.random.default_rng(0)
    assert {judged(random, [coin, coin]).badge for _ in range(50)} == {"no better than chance"}


def test_only_answers_that_follow_the_gold_label_get_credit():
    random, right, wrong = np.random.default_rng(0), (0.62, 0.38, 0), (0.38, 0.62, 0)
    assert judged(random, [right, wrong]).badge == "rows differ"
    backwards = judged(random, [wrong, right])
    assert backwards.badge == "no better than chance"
    assert "against the gold label" in backwards.sentence
    assert judged(random, [(1, 0, 0), (1, 0, 0)]).badge == "identical rows"
