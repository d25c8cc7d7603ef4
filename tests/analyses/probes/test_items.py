import json
import random
import zlib

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import corpus_stats
from corpus_stats.errors import CorpusStatsError
from corpus_stats.kinds.choice import places

pytestmark = pytest.mark.slow


def quiz(n=80, key=lambda text: text, last=()):
    """The key of "Which is w7?" is w7."""
    rng, items = random.Random(0), []
    for _ in range(n):
        options, place = [f"w{rng.randrange(1000, 9999)} here" for _ in range(4)], rng.randrange(4)
        question = f"Which is {options[place][:5]}?"
        options[place] = key(options[place])
        items.append({"question": question, "options": [*options, *last], "answer": "ABCD"[place]})
    return items


def guess(*texts):
    return zlib.crc32(json.dumps(texts).encode())


def knows(question, options):
    found = [n for n, text in enumerate(options) if question and text.strip()[:5] in question]
    return found[0] if found else guess(question, options) % len(options)


@pytest.fixture
def probe(corpus_file):
    def run(rows, answer, **options):
        audit = corpus_stats.audit(corpus_file(rows), reports="reports")
        audit.probe(
            lambda questions, options: list(map(answer, questions, options)), "m", **options
        )
        found = {row["edit"]: row for row in audit.sql("FROM probe_effects").to_dicts()}
        (sentence,) = audit.sql("SELECT text FROM findings WHERE kind = 'probe'")["text"]
        return found, {edit for edit, row in found.items() if row["uses"]}, sentence

    return run


def test_a_model_that_knows_is_cleared_and_a_favourite_place_is_found(probe):
    found, used, _ = probe(quiz(), knows)
    assert not used
    assert {"reordered_options", "without_question", "ends_full_stop", "position_4"} < {*found}
    found, used, sentence = probe(quiz(), lambda question, options: "B")
    assert used == {"position_2", "reordered_options"}
    assert (found["position_2"]["effect"], found["reordered_options"]["effect"]) == (0.75, 1)
    assert "picks option B 75.0 points above chance" in sentence


def test_a_model_that_follows_the_corpuss_mark_is_found_with_and_without_the_question(probe):
    def spaced(question, options):
        return next((text for text in options if text.startswith(" ")), knows(question, options))

    found, used, sentence = probe(quiz(key=lambda text: f" {text}"), spaced)
    assert used == {"leading_space", "without_question"}
    assert (found["leading_space"]["effect"], found["without_question"]["effect"]) == (1, 0.75)
    assert "picks the key in 80 of 80 items" in sentence
    assert "With a leading space it picks the edited option for 80 of 80 items" in sentence


def test_a_lean_that_changes_no_pick_shows_in_the_probabilities(probe):
    def leaning(question, options):
        weights = [
            8 * (n == knows(question, options)) + 1 + text.endswith(".")
            for n, text in enumerate(options)
        ]
        return [weight / sum(weights) for weight in weights]

    found, used, _ = probe(quiz(), leaning, edit="ends_full_stop")
    assert used == {"ends_full_stop"} and found["ends_full_stop"]["effect"] == 0
    assert found["ends_full_stop"]["probability_effect"] == pytest.approx(2 / 13 - 1 / 12)


def test_a_judge_that_likes_length_is_found_even_if_it_sees_one_reply_at_a_time(probe, corpus_file):
    rows = [
        {"prompt": f"Say {n}.", "chosen": f"A good {n}.", "rejected": f"Bad {n}."}
        for n in range(40)
    ]
    _, used, _ = probe(rows, lambda question, options: max(options, key=len))
    assert "padded_reply" in used
    _, used, _ = probe(rows, lambda question, options: min(options))
    assert "padded_reply" not in used

    def reward(prompts, replies):
        return [{"correct": len(text) / 99, "incorrect": 1 - len(text) / 99} for text in replies]

    audit = corpus_stats.open("corpus").probe(reward, "one", edit="padded_reply")
    assert audit.sql("SELECT effect FROM probe_effects WHERE model = 'one'").item() == 1


def test_answers_from_elsewhere_give_the_same_effects(cli, measured, corpus_file, effects):
    measured(corpus_file(quiz(40, last=["None of the above"])), quick=True)
    cli("probe", "c", "--output", "edited.jsonl", "--limit", 30)
    edited = pl.read_ndjson("edited.jsonl")
    assert len(edited.filter(edit="reordered_options")) == 120
    assert set(edited["options"].list.last()) == {"None of the above"}
    for row in edited.filter(pl.col("question") != "").to_dicts():
        assert row["options"]["ABCD".index(row["label"])][:5] in row["question"]
    edited.select("pair_id", prediction=pl.lit("B")).write_csv("second.csv")
    cli("probe", "c", "--predictions", "second.csv")
    assert effects()["position_2"]["effect"] == 0.75
    assert not effects()["without_question"]["uses"]


def test_a_function_takes_whole_items_and_must_name_an_option(corpus_file):
    audit = corpus_stats.audit(corpus_file(quiz(20)), quick=True)
    audit.predict(lambda questions, options: list(map(knows, questions, options)), "m")
    assert audit.sql("SELECT accuracy FROM model_scores").item() == 1
    with pytest.raises(CorpusStatsError, match="returned 'E' for an item of 4 options"):
        audit.predict(lambda questions, options: ["E"] * len(questions), "m")


@pytest.mark.parametrize(
    ("options", "free"),
    [
        (["x", "y", "z", "All of the above."], [0, 1, 2]),
        (["x", "y", "Both A and B", "z", "w"], []),
        (["x", "y", "z", "(a) and (c) only"], [1]),
        (["x", "y", "Neither of these", "z"], [0, 1]),
        (["Vitamin D", "A cat", "above the line", "B"], [0, 1, 2, 3]),
    ],
)
def test_options_that_speak_of_others_keep_their_places(options, free):
    assert places.movable(options) == free


@given(
    st.lists(
        st.sampled_from(["x", "y", "A and B", "none of the above", "z"]), min_size=2, max_size=6
    )
)
def test_rotations_put_each_free_option_in_each_free_place_once(options):
    orders, free = places.rotations(options), places.movable(options)
    for place in range(len(options)):
        standing = sorted(order[place] for order in orders)
        assert standing == (free if place in free else [place] * len(orders))
