import json
from collections import Counter
from pathlib import Path

import polars as pl
import pytest

from corpus_stats.report.blocks import Grid

pytestmark = pytest.mark.slow

NAMES = "--label-names", "contradiction,neutral,entailment"
SCORES = "SELECT model, split, n, n_correct FROM model_scores"


def scores(query):
    return {(r["model"], r["split"]): (r["n_correct"], r["n"]) for r in query(SCORES)}


def page():
    return Path("reports/experiment-diagnose.html").read_text(encoding="utf-8")


def shortcut(row):
    """The paper's three heuristics, with no regard for order."""
    if "less" in row["hypothesis"].split():
        return "neutral"
    return "contradiction" if "not" in row["hypothesis"].split() else "entailment"


@pytest.fixture
def suite(cli):
    """A small Comparisons whose splits are interleaved, as a user's own file may have them."""
    cli("generate", "comparisons", "--forms", "table-1")
    pairs = pl.read_ndjson("comparisons.jsonl").group_by("split", maintain_order=True).head(60)
    pairs = pairs.sample(fraction=1, shuffle=True, seed=0)
    pairs.write_ndjson("suite.jsonl")
    return pairs


def test_the_published_predictions_give_the_published_counts(cli, query, data):
    folder = data / "comparisons"
    flags = [
        flag
        for model in ("BOW", "InferSent")
        for flag in ("--predictions", f"{model}={folder}/*_{model}MLP")
    ]
    printed = cli("experiment", "diagnose", "--suite", folder, *flags, *NAMES).out
    assert scores(query) == {
        ("InferSent", "comp_same_short"): (7662, 9600),
        ("InferSent", "comp_ml_short"): (2385, 4800),
        ("InferSent", "comp_not_short"): (3356, 9600),
        ("BOW", "comp_same_short"): (4800, 9600),
        ("BOW", "comp_ml_short"): (902, 4800),
        ("BOW", "comp_not_short"): (4798, 9600),
    }
    (row,) = (line for line in printed.splitlines() if "comp_ml" in line and "BOW" in line)
    assert "18.79" in row and "30.24" in row
    assert page().count("identical rows") == page().count("rows differ") == 1
    assert page().index("identical rows") < page().index("rows differ")


def test_a_label_a_line_for_the_whole_file_is_split_by_type(cli, query, suite):
    Path("words.txt").write_text("\n".join(map(shortcut, suite.iter_rows(named=True))))
    Path("oracle.txt").write_text("\n".join(suite["label"]))
    flags = "--predictions", "words.txt", "--predictions", "<b>best</b>=oracle.txt"
    cli("experiment", "diagnose", "--suite", "suite.jsonl", *flags)
    assert scores(query) == {
        ("words", "same"): (30, 60),
        ("words", "more-less"): (0, 60),
        ("words", "not"): (30, 60),
        **{("<b>best</b>", type_): (60, 60) for type_ in ("same", "more-less", "not")},
    }
    assert page().count("identical rows") == page().count("rows differ") == 1
    assert "<b>best" not in page()


def test_predictions_with_ids_find_their_split_in_any_order(cli, query, suite):
    answers = (
        suite.filter(split="dev")
        .reverse()
        .with_columns(prediction=pl.when(type="not").then(pl.lit("entailment")).otherwise("label"))
    )
    answers["pair_id", "prediction"].write_csv("mine.csv")
    cli("experiment", "diagnose", "--suite", "suite.jsonl", "--predictions", "mine.csv")
    assert scores(query) == {
        ("mine", "same"): (20, 20),
        ("mine", "more-less"): (20, 20),
        ("mine", "not"): (10, 20),
    }


def test_splits_of_one_length_are_never_guessed(cli, query, suite):
    Path("mine.txt").write_text("\n".join(suite.filter(split="test")["label"]))
    command = "experiment", "diagnose", "--suite", "suite.jsonl", "--predictions", "mine.txt"
    assert "--split" in cli(*command, code=2).err
    cli(*command, "--split", "test")
    assert set(scores(query).values()) == {(20, 20)}


def test_a_saved_model_is_diagnosed_with_one_command_and_no_extra(cli, query):
    cli("train", "lexical", "demo", "--output", "mine")
    cli("experiment", "diagnose", "--model", "mine")
    cli("generate", "comparisons")
    cli("predict", "mine", "comparisons.jsonl", "--output", "p.jsonl")
    gold = pl.read_ndjson("comparisons.jsonl").filter(split="test")
    answers = [json.loads(line)["predicted"] for line in Path("p.jsonl").read_text().splitlines()]
    rows = query("SELECT split, gold, predicted, n FROM model_confusion WHERE n > 0")
    assert {(r["split"], r["gold"], r["predicted"]): r["n"] for r in rows} == Counter(
        zip(gold["type"], gold["label"], answers, strict=True)
    )


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("diagnose", "give --model NAME, --predictions FILE, or a --corpus"),
        ("diagnosis --model m", "'diagnose'"),
        ("diagnose --predictions p.txt", "needs --suite"),
        ("diagnose --suite corpus.jsonl --predictions p*.txt", "No file matches"),
        ("diagnose --model m --epochs 2", "'--epochs' would have no effect"),
        ("diagnose --model m --recipe paper", "'--recipe' would have no effect"),
        ("retrain --model m", "needs --corpus"),
        ("zero-shot --model m --suite corpus.jsonl", "'--suite' would have no effect"),
        ("biased-exposure --model a --model b", "starts from one --model"),
        ("biased-exposure --model some/classifier", "fine-tunes a bow or infersent"),
        ("fine-tune --corpus corpus.jsonl", "no split 'test'"),
        ("fine-tune --corpus corpus.jsonl --split data", "apart from its training pairs"),
    ],
)
def test_mistakes_name_their_fix(cli, corpus_file, command, message):
    corpus_file([("A cat.", "An animal.", "entailment"), ("A cat.", "A dog.", "contradiction")])
    assert message in cli("experiment", *command.split(), code=2).err


def test_testing_a_model_on_the_suites_training_pairs_is_warned_of(cli, corpus_file):
    rows = [
        {"premise": "a b", "hypothesis": f"{split} {i}", "label": label, "split": split}
        for split in ("train", "test")
        for i, label in enumerate(["entailment", "contradiction"] * 2)
    ]
    cli("train", "lexical", corpus_file(rows), "--output", "mine")
    command = "experiment", "diagnose", "--suite", "corpus.jsonl", "--model", "mine"
    assert "may have learned" not in cli(*command).err
    Path("yes.txt").write_text("entailment\n" * 8)
    assert "may have learned" in cli(*command, "--predictions", "yes.txt").err
    assert "may have learned" in page()
    Path("some.csv").write_text("premise,hypothesis,prediction\na b,test 0,entailment\n")
    partial = cli(*command, "--predictions", "some.csv", "--split", "test", code=2)
    assert "belong to `join`" in partial.err


def test_a_stored_suite_takes_label_names_in_a_workspace_with_brackets(cli, corpus_file, blocks):
    rows = [("a b", "a", 2), ("a b", "c", 0), ("c", "c", 2)]
    where = "--workspace", "ws [2024]"
    cli("run", corpus_file(rows), "--quick", "--name", "stored", *where)
    Path("yes.txt").write_text("2\n" * 3)
    cli("experiment", "diagnose", "--suite", "stored", "--predictions", "yes.txt", *NAMES, *where)
    assert blocks(Grid)[0].frame["Accuracy"].to_list() == pytest.approx([200 / 3])


def test_a_function_is_diagnosed_beside_figure_3(cli, blocks, sql_gives_rows):
    Path("mine.py").write_text("def agree(premises, _):\n    return ['entailment'] * len(premises)")
    cli("experiment", "diagnose", "--model", "mine:agree")
    assert sql_gives_rows(blocks(Grid)) == 3
    assert blocks(Grid)[0].frame["Test set"].to_list() == ["same", "more-less", "not"]
    counts = next(grid.frame for grid in blocks(Grid) if "Figure 3" in grid.title)
    row = counts.filter(pl.col("Test set") == "not", pl.col("Gold label") == "entailment")
    assert row["Answer", "Pairs", "Pairs in Figure 3"].rows() == [
        ("contradiction", 0, 4706),
        ("entailment", 334, 1959),
        ("neutral", 0, 642),
    ]
    # The authors' counts give the accuracies of the paper's Table 3, to within its rounding.
    right = counts.filter(pl.col("Answer") == pl.col("Gold label"))
    totals = dict(right.group_by("Test set").agg(pl.sum("Pairs in Figure 3") / 146.7).rows())
    assert totals == pytest.approx({"same": 50.37, "more-less": 50.35, "not": 45.24}, abs=0.02)
