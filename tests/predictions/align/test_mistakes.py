"""Joins that stop because the file was plainly misread, and honest ones that do not."""

import random

import polars as pl
import pytest

from .pairs import EXPECTED, LOGITS, MANY, SAID, SHARES, C, E, N, lines, said, split


@pytest.mark.parametrize(
    ("predicted", "cause"),
    [
        ([[C, N, E].index(label) for label in MANY], "order c,n,e would give 100.0%"),
        ([*MANY[1:], E], "shifted down by 1"),
        ([*MANY[:400], E, *MANY[400:-1]], "shifted up by 1"),
        ([*MANY[:200], *MANY[201:260], E, *MANY[260:]], "shifted down by 1"),
    ],
    ids=["order", "shift", "late shift", "a shifted run"],
)
def test_a_far_better_reading_stops_the_join_and_is_never_applied(join, refusal, predicted, cause):
    message = refusal(lines(predicted), split(MANY), label_names="e,n,c")
    assert cause in message
    assert "--as-given" in message
    aligned = join(lines(predicted), split(MANY), label_names="e,n,c", as_given=True)
    as_given = [[E, N, C][label] if isinstance(label, int) else label for label in predicted]
    assert aligned.frame["predicted"].to_list() == as_given


@pytest.mark.parametrize(
    ("predicted", "warning"), [(MANY[::-1], "chance"), ([N] * 600, "only one label, 'neutral'")]
)
def test_a_model_that_no_reading_would_help_joins(join, predicted, warning):
    (only,) = join(lines(predicted), split(MANY)).warnings
    assert warning in only


def test_another_order_of_many_labels_stops_the_join(refusal):
    gold = random.Random(1).choices(range(12), k=300)
    corpus, names = split([f"topic{n}" for n in gold]), [f"topic{n}" for n in range(12)]
    assert ",".join(names) in refusal(lines(gold), corpus, label_names=sorted(names))


def test_bare_numbers_in_another_order_stop_the_join(refusal):
    gold = random.Random(1).choices("01", k=100)
    assert "would give 100.0%" in refusal(lines(1 - int(n) for n in gold), split(gold))


def test_honest_models_of_any_accuracy_join(join):
    rng = random.Random(2)
    for size in (12, 30, 100, 1000) * 10:
        gold, skill = rng.choices(range(3), k=size), rng.choice([0, 0, 0.2, 0.8])
        answers = [n if rng.random() < skill else rng.randrange(3) for n in gold]
        join(
            pl.DataFrame({"pred": answers}),
            split([[E, N, C][n] for n in gold]),
            label_names="e,n,c",
        )


def test_a_gold_column_that_disagrees_with_the_corpus_stops_the_join(join, refusal):
    file = pl.DataFrame({"gold": MANY[::-1], "pred": MANY})
    differ = sum(one != other for one, other in zip(MANY, MANY[::-1], strict=True))
    assert f"disagree in {differ} of 600 pairs" in refusal(file, split(MANY))
    assert len(join(file, split(MANY), as_given=True).frame) == 600


def test_a_few_changed_labels_are_counted_and_left_out(join, refusal):
    gold = [{E: N, N: C, C: E}[label] if n in (7, 9) else label for n, label in enumerate(MANY)]
    file = pl.DataFrame({"gold": gold, "pred": MANY})
    assert "(2 of 600 rows do)" in refusal(file, split(MANY))
    kept = join(file, split(MANY), allow_partial=True).frame["pair"]
    assert {*range(600)} - {*kept} == {7, 9}


def test_numbered_gold_labels_say_what_the_numbers_mean(join, refusal):
    numbers = [[C, N, E].index(label) for label in (E, C, N, C)]
    file = pl.DataFrame({"gold": numbers, "pred": numbers})
    assert "0 is contradiction, 1 is neutral, 2 is entailment" in refusal(file, label_names="e,n,c")
    # The gold labels may have been copied from a corpus that numbers them in its own way.
    copied = file.with_columns(gold=2 - pl.col("gold"))
    assert said(join(copied, label_names="c,n,e")) == [(0, E), (2, C), (3, N), (4, C)]


def test_a_files_own_verdicts_are_a_checksum(join, refusal):
    file = pl.DataFrame({"pred": SAID, "ok": [True, True, False, False]})
    assert join(file, correct_column="ok").frame["reported_credit"].to_list() == [1, 1, 0, 0]
    message = refusal(file.with_columns(ok=True), correct_column="ok")
    assert "row 3: the file gives this answer the credit 1" in message
    assert "is no verdict" in refusal(file.with_columns(ok=7), correct_column="ok")


def test_probabilities_that_contradict_every_label_stop_the_join(refusal):
    file = pl.DataFrame({"pred": SAID, "probs": SHARES.tolist()})
    assert "probabilities in another order" in refusal(file, label_names="c,n,e")


def test_two_models_lists_are_rivals_and_an_empty_column_is_none(join, refusal):
    file = pl.DataFrame({"probs": SHARES.tolist(), "logits": LOGITS, "pred": [""] * 4})
    assert said(join(file, label_names="e,n,c")) == EXPECTED
    rivals = file.with_columns(pl.col("logits").list.reverse())
    assert "'probs', 'logits'" in refusal(rivals, label_names="e,n,c")


@pytest.mark.parametrize("name", ["same", "ml", "not"])
@pytest.mark.parametrize("model", ["InferSent", "BOW"])
def test_the_papers_models_join_comparisons_however_badly_they_do(join, data, name, model):
    gold = (data / f"comparisons/labels.comp_{name}_short").read_text().split()
    answers = (data / f"comparisons/comp_{name}_short_labels_{model}MLP").read_text()
    aligned = join(answers, split([[C, N, E][int(n)] for n in gold]), label_names="c,n,e")
    assert len(aligned.frame) == len(gold)
