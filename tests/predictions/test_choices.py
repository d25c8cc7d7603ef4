"""Answers to items: in prose, by position, and beside the file's own right answers."""

import random

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_stats.errors import CorpusStatsError
from corpus_stats.predictions import prose

OPTIONS = ["plum", "cherry", "banana", "fig"]
STATED = [
    "{}, because it is so.",
    "The answer is {} because I counted.",
    "Let me see.\n\nANSWER: {}",
    "So we get \\boxed{{{}}}.",
    "$\\boxed{{\\text{{{}}}}}$",
    "${}$",
    "The answer is ${}$.",
    "**Answer:** ({})",
    "The correct option is {}.",
    "Option {} is correct.",
    "I would choose {}.",
    "A fruit is needed. The answer is ({}).",
    "<think>The answer is A. Or the answer is D.</think>{}",
    "(a) It is long. (b) It is soft. The answer is ({}).",
    "It is long.\n\n{}",
    "The answer is A. No, wait.\nFinal answer: {}",
    "A. plum is small\nB. cherry is red\nC. and so on\nThe answer is {}.",
    "Question: Which is it?\nAnswer: {}",
]
INVENTED = [
    "\n\nQuestion:\nWhich is red?\nOptions:\nA. x\nB. y\nAnswer: The answer is ({}).",
    "\n\nQ: And now?\nA: ANSWER: {}",
    "\n\nWhich is blue?\nA. sky\nB. mud\nAnswer: {}",
]


@given(
    st.sampled_from(STATED[:-1]),
    st.sampled_from("ABCD"),
    st.lists(st.sampled_from(INVENTED)),
    st.sampled_from("ABCD"),
)
def test_questions_that_a_model_invents_never_change_its_answer(form, letter, more, other):
    reply = form.format(letter) + "".join(text.format(other) for text in more)
    assert prose.chosen(reply, OPTIONS) == "ABCD".index(letter)


@pytest.mark.parametrize("form", STATED)
def test_a_stated_answer_is_read(form):
    assert prose.chosen(form.format("B"), OPTIONS) == 1


@pytest.mark.parametrize(
    "reply",
    [
        "A baker sells loaves.",
        "I cannot say.",
        "The answer is A or B.",
        "The answer is (A) and (C).",
        "The answer is not B.",
        "I don't think the answer is B.",
        "If the answer is B, it is red.",
        "The answer is a fruit.",
        "The answer is B cells.",
        "The answer is E.",
        "The answer is B. Or the answer is C.",
        "B) banana",
        "B. subtilis grows there.",
        "A) is wrong.",
        "A. plum\nB. cherry\nC. banana",
        "<think>The answer is B",
        "It is hard to say.\n\nQuestion: Which is red?\nThe answer is (B).",
        "(A) It is long. (B) It is soft.",
        "The answer is (a) 0.019, (b) 0.987.",
        "$A$ is a set.",
        "\\boxed{a + b}",
    ],
)
def test_a_doubtful_reply_names_nothing(reply):
    assert prose.chosen(reply, OPTIONS) is None


@given(st.text("AB (\\{$*\n.:answer is", max_size=80))
def test_any_text_gives_an_option_or_none(text):
    assert prose.chosen(text, OPTIONS) in (None, 0, 1)


KEYS = random.Random(0).choices(range(4), k=80)
QUIZ = [
    {"id": f"q{n}", "question": f"Is it {n}?", "choices": OPTIONS, "answer": "ABCD"[key]}
    for n, key in enumerate(KEYS)
]
LETTERS = ["ABCD"[key] for key in KEYS]


@pytest.mark.parametrize(
    ("columns", "flags", "cause"),
    [
        ({"pred": [*LETTERS[1:], "A"]}, {}, "shifted down by 1"),
        (
            {"pred": KEYS},
            {"answer_form": "from-1", "unparsed": "wrong"},
            "100.0% as positions from 0",
        ),
        ({"pred": [(key + 1) % 4 for key in KEYS]}, {}, "as positions from 1"),
        ({"answer": LETTERS}, {}, "right on every item"),
        ({"pred": LETTERS, "target": LETTERS[::-1]}, {}, "its gold answer is"),
    ],
)
def test_misread_answers_stop_the_join_unless_taken_as_given(against, columns, flags, cause):
    with pytest.raises(CorpusStatsError, match=cause):
        against(QUIZ, pl.DataFrame(columns), **flags)
    assert against(QUIZ, pl.DataFrame(columns), as_given=True, **flags).score[1] == 80


def test_the_form_that_fits_the_most_answers_is_not_taken_for_that(against):
    # 0, 1 and 2 are the first, the second and a tie, which outnumbers the first.
    pairs = [
        item | {"choices": OPTIONS[:2], "answer": "AB"[n % 2]} for n, item in enumerate(QUIZ[:9])
    ]
    verdicts = pl.DataFrame({"pred": [0, 1, 2, 1, 2, 1, 2, 1, 0]})
    with pytest.raises(CorpusStatsError, match="6 as positions from 0, 7 as positions from 1"):
        against(pairs, verdicts, unparsed="skip")
    assert against(pairs, verdicts, answer_form="from-0", unparsed="skip").score == (6, 6)


def test_the_files_own_gold_says_where_positions_start(against):
    file = pl.DataFrame({"gold": [key + 1 for key in KEYS], "pred": 2})
    assert against(QUIZ, file).score == (KEYS.count(1), 80)


def test_two_columns_of_answers_are_rivals_unless_they_agree(against):
    assert against(QUIZ, pl.DataFrame({"pred": LETTERS, "choice": KEYS, "pick": ""})).score == (
        80,
        80,
    )
    with pytest.raises(CorpusStatsError, match="different answers in 'pred', 'model_answer'"):
        against(QUIZ, pl.DataFrame({"pred": LETTERS, "model_answer": LETTERS[::-1]}))


def test_a_few_changed_keys_and_texts_are_counted_and_left_out(against):
    rows = [item | {"pred": item["answer"]} for item in QUIZ]
    rows[3]["question"], rows[8]["answer"] = "Is it new?", "ABCD"[KEYS[8] - 1]
    with pytest.raises(CorpusStatsError, match="--allow-partial to leave them out"):
        against(QUIZ, pl.DataFrame(rows))
    found = against(QUIZ, pl.DataFrame(rows), allow_partial=True)
    assert found.score == (78, 78)
    assert "right answers differ from the corpus's in 1 of 80" in " ".join(found.aligned.notes)


def test_a_judge_whose_second_verdicts_are_as_shown_is_not_stored_as_flipping(against):
    mirrored = ["DCBA"[key] for key in KEYS]
    with pytest.raises(CorpusStatsError, match="swapped_as_shown"):
        against(QUIZ, pl.DataFrame({"verdict": LETTERS, "verdict_swapped": mirrored}))


@pytest.mark.parametrize("extract", [None, r"answer is (\w+)"])
def test_a_base_models_own_label_is_read(said, extract):
    labels = ["entailment", "neutral", "contradiction"] * 3
    more = "\n\nPremise: A cat.\nHypothesis: A dog.\nThe answer is neutral."
    assert said([f"The answer is {label}.{more}" for label in labels], extract=extract) == labels
