"""Invented files in the layouts of public benchmarks and tools, each with its right reading."""

import re
import shlex
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

from corpus_stats.corpora.pairs import read_pairs
from corpus_stats.settings.reading import Reading

CASES = Path(__file__).parent / "cases"
E, N, C = "entailment", "neutral", "contradiction"
QUIZ = {"A": 3, "B": 3, "C": 2, "D": 2}
GOOD_AND_BAD = {"GOOD": 4, "BAD": 4}
SHP = {
    "premise_column": "history",
    "options_column": ("human_ref_A", "human_ref_B"),
    "answer_column": "labels",
}


def keys(pairs):
    """How many items have each set of right options, as letters."""
    items = pairs.group_by((pl.col("option") == 0).cum_sum()).agg("label")
    return Counter(
        "".join("ABCDEFGHIJ"[n] for n, label in enumerate(own) if label == "correct")
        for own in items["label"]
    )


@pytest.mark.parametrize(
    ("file", "flags", "expected", "options", "first"),
    [
        ("empty-answer-column/quiz.jsonl", {}, QUIZ, 40, "hammer"),
        ("items-in-blocks/eval.txt", {}, QUIZ, 40, "hammer"),
        ("lettered-options/quiz.jsonl", {}, QUIZ, 40, "hammer"),
        ("padded-options/quiz.jsonl", {}, QUIZ, 40, "hammer"),
        ("options-in-one-text/in_one_cell.json", {}, QUIZ, 40, "hammer"),
        ("options-in-one-text/in_question.json", {}, QUIZ | {"B": 2, "": 1}, 40, "hammer"),
        ("several-questions-a-record/nested.jsonl", {}, QUIZ, 40, "hammer"),
        ("several-questions-a-record/parallel.jsonl", {}, QUIZ, 40, "hammer"),
        ("nested-field-as-options/items.jsonl", {}, {"A": 4, "B": 2, "C": 4}, 30, "The baker"),
        ("verdict-a-over-b/pairs.jsonl", {}, {"A": 6, "B": 4}, 20, "It is hammer."),
        ("verdict-a-over-b/one_hot.csv", {}, {"A": 5, "B": 3, "": 2}, 20, "It is hammer."),
        ("graded-preference/annotations.json", {}, {"A": 6, "B": 3, "": 1}, 20, "It is hammer."),
        (
            "labels-in-own-file/valid.jsonl",
            {"labels": CASES / "labels-in-own-file/valid-labels.lst"},
            {"A": 6, "B": 4},
            20,
            "sponge",
        ),
    ],
)
def test_items_are_read(read, file, flags, expected, options, first):
    pairs = read(CASES / file, **flags)
    assert (keys(pairs), len(pairs), pairs["hypothesis"][0]) == (expected, options, first)
    assert re.search(r"(nail|hat)\?$", pairs["premise"][0])


@pytest.mark.parametrize(
    ("file", "flags", "form", "expected"),
    [
        ("annotator-columns/pairs.jsonl", {}, "from-1", {"A": 5, "B": 4, "": 1}),
        ("preference-direction/zero_means_tie.json", {}, "from-1", {"A": 6, "B": 1, "": 3}),
        ("preference-direction/one_means_first.jsonl", {}, "1-is-first", {"A": 7, "B": 3}),
        ("preference-direction/one_means_first.jsonl", SHP, "1-is-first", {"A": 7, "B": 3}),
        (
            "graded-preference/signed.jsonl",
            {"answer_column": "overall_preference"},
            "negative-is-first",
            {"A": 3, "B": 6, "": 1},
        ),
    ],
)
def test_rival_directions_are_both_shown(read, refusal, file, flags, form, expected):
    message = refusal(CASES / file, **flags)
    assert len(set(re.findall(r"--answer-form [\w-]+", message))) == 2
    assert f"--answer-form {form}" in message
    assert f"{expected['A']} to option 1, {expected['B']} to option 2" in message
    assert keys(read(CASES / file, **flags, answer_form=form)) == expected


@pytest.mark.parametrize(
    ("file", "flags", "expected"),
    [
        ("arrow-extension-column/json_feature.parquet", {}, {E: 1, C: 1}),
        ("hf-list-of-classlabel/train.parquet", {}, {E: 1, N: 1, C: 1}),
        ("label-studio-imported-label/export.json", {}, {E: 4, C: 4}),
        ("label-studio-single-text/export.csv", {}, GOOD_AND_BAD),
        ("mturk-single-text/b.csv", {}, GOOD_AND_BAD),
        ("prodigy-textcat-options/annotations.jsonl", {}, GOOD_AND_BAD),
        ("label-then-text/fasttext.txt", {}, {"cross": 5, "glad": 5}),
        ("label-then-text/numbered.txt", {"text_column": 1}, {"0": 5, "1": 5}),
        (
            "labels-in-own-file/val_text.txt",
            {"labels": CASES / "labels-in-own-file/val_labels.txt"},
            {"0": 5, "1": 5},
        ),
    ],
)
def test_labels_are_read(read, file, flags, expected):
    pairs = read(CASES / file, **flags)
    assert Counter(pairs["label"]) == expected
    assert pairs["hypothesis"].str.contains("^(The|An?) ").all()


@pytest.mark.parametrize(
    ("file", "said", "flags", "expected"),
    [
        (
            "gold-beside-label/annotations.jsonl",
            "--label-column label or --label-column gold",
            {"label_column": "gold"},
            {E: 3, N: 4, C: 2, "discard": 1},
        ),
        (
            "label-studio-imported-label/export.csv",
            "--label-column relation or --label-column label",
            {"label_column": "relation"},
            {E: 4, C: 4},
        ),
        (
            "argilla-nested-drafts/records.json",
            "flatten=True.*--all-responses",
            {"all_responses": True},
            {E: 4, C: 4},
        ),
    ],
)
def test_rival_labels_are_asked_about(read, refusal, file, said, flags, expected):
    assert re.search(said, refusal(CASES / file))
    assert Counter(read(CASES / file, **flags)["label"]) == expected


@pytest.mark.parametrize("name", ["dev.tsv", "two_at_most.tsv"])
def test_several_classes_in_a_cell_are_refused_with_queries_that_work(read, refusal, name):
    file = CASES / "several-labels-in-a-cell" / name
    message = refusal(file)
    assert "several labels" in message
    single, one = (shlex.split(q)[0] for q in re.findall(r'--select (".*?[^\\]")', message))
    assert Counter(read(file, select=single)["label"]) == {"2": 3, "0": 2, "5": 1, "1": 1}
    assert Counter(read(file, select=one.replace("CLASS", "5"))["label"])["true"] == 3


def test_several_letters_name_several_options(read):
    found = keys(read(CASES / "several-letters/quiz.jsonl"))
    assert Counter(map(len, found.elements())) == {1: 7, 2: 2, 3: 1}


def test_options_that_repeat_behind_their_letters_are_counted(read, caplog):
    read(CASES / "lettered-options/quiz.jsonl")
    assert "2 of the items have a repeated option" in caplog.text


@pytest.mark.parametrize(
    ("names", "flags", "rows"),
    [
        (["valid.jsonl", "valid-labels.lst"], {}, 20),
        (["val_text.txt", "val_labels.txt"], {"text_column": 1}, 10),
    ],
)
def test_a_file_of_labels_among_the_sources_is_attached(names, flags, rows):
    pairs = read_pairs([CASES / "labels-in-own-file" / name for name in names], Reading(**flags))
    assert (pairs["split"].n_unique(), len(pairs), pairs["label"].count()) == (1, rows, rows)


def test_a_file_of_labels_that_was_not_passed_is_named(read, caplog):
    read(CASES / "labels-in-own-file/valid.jsonl")
    assert re.search("valid-labels.lst .* --labels", caplog.text)


@pytest.mark.parametrize(("case", "twice"), [("divided-work", 4), ("empty-member", 8)])
def test_doccanos_members_are_one_split(read, case, twice):
    pairs = read(CASES / f"doccano-{case}/export")
    votes = pairs["metadata"].str.json_path_match("$.votes[1]")
    assert (pairs["split"].n_unique(), len(pairs), votes.count()) == (1, 8, twice)


def test_a_hub_readme_gives_splits_and_label_names(read):
    expected = [(split, label) for split in ("train", "test") for label in (C, N, E)]
    assert read(CASES / "hf-readme-yaml/repo").select("split", "label").rows() == expected
    one = read(CASES / "hf-readme-yaml/repo/wave_2.jsonl")
    assert one.select("split", "label").rows() == expected[3:]


def test_an_extension_column_is_metadata(read):
    pairs = read(CASES / "arrow-extension-column/json_feature.parquet")
    assert pairs["metadata"].str.json_path_match("$.meta").to_list() == ['{"a":1}', '{"a":"x"}']


@pytest.mark.parametrize("case", ["english-not-recognised", "ten-options-warning"])
def test_sound_items_give_no_warning(measured, case):
    assert measured(CASES / case / "quiz.jsonl", quick=True).outcome.manifest.warnings == []


def test_padding_is_counted_and_leaves_chance_alone(cli, query, read):
    file = CASES / "padded-options/quiz.jsonl"
    assert read(file)["padding"].to_list() == [6, None, None, None] * 10
    printed = cli("run", file, "--quick").err
    assert "  question: 'Which tool drives a nail?'\n  option 1: 'hammer' (right)\n" in printed
    cli("join", "quiz", file.with_name("answers.txt"))
    assert query("SELECT n_correct, chance FROM model_item_scores") == [
        {"n_correct": 3, "chance": 0.25}
    ]


def test_a_model_joins_items_that_have_tags_beside_their_options(cli, query):
    folder = CASES / "nested-field-as-options"
    cli("run", folder / "items.jsonl", "--quick")
    cli("join", "items", folder / "preds.jsonl", "--prediction-column", "model_pred")
    assert query("SELECT n, n_correct FROM model_item_scores") == [{"n": 10, "n_correct": 8}]
