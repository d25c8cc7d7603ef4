"""Every experiment on the real code path, with small suites and networks."""

import re
from pathlib import Path
from random import Random

import polars as pl
import pytest

torch = pytest.importorskip("torch", reason="needs the models extra")

from corpus_stats.experiments.run import run_experiment  # noqa: E402
from corpus_stats.experiments.settings import ExperimentSettings  # noqa: E402
from corpus_stats.experiments.suites import generate, word_lists  # noqa: E402
from corpus_stats.experiments.suites.templates import triples, twins  # noqa: E402
from corpus_stats.models import encoders  # noqa: E402
from corpus_stats.report.blocks import Grid, Text  # noqa: E402
from corpus_stats.workspace.runner import Runner  # noqa: E402

pytestmark = pytest.mark.slow

SMALL = {"corpus": "mine", "vectors": "glove.txt", "epochs": 2}
FLAGS = [word for key, value in SMALL.items() for word in (f"--{key}", value)]


@pytest.fixture(autouse=True)
def _small(monkeypatch, corpus_file):
    torch.set_num_threads(1)
    monkeypatch.setitem(encoders.SIZES, "cpu", (8, 16))
    monkeypatch.setattr(generate, "COMPARISONS", {"train": 50, "dev": 5, "test": 10})
    monkeypatch.setattr(generate, "GENERALISATION", 10)
    monkeypatch.setattr(generate, "GROUP", 20)
    monkeypatch.setattr(generate, "EXPOSURE", 50)
    Path("glove.txt").write_text("the 1 -1 1 -1 1 -1 1 -1")
    nouns = {
        "train": word_lists.RARE_NOUNS[:80],
        "dev": word_lists.NOUNS[:10],
        "test": word_lists.NOUNS[10:30],
    }
    for split, members in nouns.items():
        answers = {"sits": "entailment", "sings": "neutral", "does not sit": "contradiction"}
        rows = [
            (f"A {noun} sits down.", f"A {noun} {verb}.", label)
            for noun in members
            for verb, label in answers.items()
        ]
        corpus_file(rows, f"mine/{split}.jsonl")


def run(name, **settings):
    runner = Runner(Path(".corpus-stats").absolute())
    finished = run_experiment(
        ExperimentSettings(name=name, **SMALL | settings), runner, Path("reports")
    )
    return finished, runner.computed


@pytest.mark.parametrize(
    ("name", "models", "tests"),
    [
        ("diagnose", ["BOW", "InferSent"], {"same": 20, "more-less": 20, "not": 20}),
        (
            "fine-tune",
            ["InferSent", "fine-tuned"],
            {"comparisons-train": 300, "comparisons-test": 60, "corpus-test": 60},
        ),
        (
            "retrain",
            ["InferSent", "augmented"],
            {"combined-train": 540, "comparisons-test": 60, "corpus-test": 60},
        ),
        (
            "zero-shot",
            ["InferSent", "augmented"],
            {"held-out-nouns": 60, "made-up-words": 60, "long-noun-phrases": 60},
        ),
        ("type-violation", ["InferSent", "augmented"], {"held-out-nouns": 60, "non-nouns": 60}),
        (
            "biased-exposure",
            ["control", "exposed-c1", "exposed-c2"],
            {"both-t0": 200, "c1-tstar": 100, "c2-tstar": 100},
        ),
    ],
)
def test_every_model_takes_every_test_and_the_printed_figures_are_the_stored_ones(
    cli, query, name, models, tests
):
    printed = cli("experiment", name, *FLAGS, "--forms", "table-1").out
    rows = query(
        "SELECT split, model, count(*) AS n, avg((predicted = label)::INT) AS accuracy "
        "FROM predictions JOIN pairs USING (corpus, split, pair) GROUP BY ALL"
    )
    assert {(row["model"], row["split"]): row["n"] for row in rows} == {
        (f"{model}, seed 0", test): n for model in models for test, n in tests.items()
    }
    for row in rows:
        cells = row["split"], row["model"].removesuffix(", seed 0"), f"{100 * row['accuracy']:.2f}"
        assert re.search(r"\W+".join(map(re.escape, cells)), printed)
    assert Path(f"reports/experiment-{name}.html").is_file()


def test_steps_are_shared_between_experiments_and_redone_when_their_input_changes(blocks):
    assert run("zero-shot")[1]["train_network"] == 2
    assert run("zero-shot")[1] == {}
    computed = run("type-violation")[1]
    # Two models, each on the three tests that zero-shot lacks.
    assert (computed["train_network"], computed["predict_pairs"]) == (0, 6)
    Path("glove.txt").rename("moved.txt")
    assert run("fine-tune", vectors="moved.txt")[1]["train_network"] == 1
    Path("moved.txt").write_text("the 2 -1 1 -1 1 -1 1 -1")
    assert run("zero-shot", vectors="moved.txt")[1]["train_network"] == 2


def test_held_out_nouns_are_absent_from_the_corpus_that_was_trained_on(query, blocks):
    run("zero-shot")
    used = {word for row in query("SELECT premise FROM pairs") for word in row["premise"].split()}
    assert used & set(word_lists.RARE_NOUNS[80:])
    assert not used & set(word_lists.RARE_NOUNS[:80])


def test_context_tying_is_the_control_minus_the_exposed_model_seed_by_seed(cli, query, blocks):
    cli("train", "infersent", "mine", "--vectors", "glove.txt", "--epochs", 1, "--output", "start")
    finished, computed = run(
        "biased-exposure", corpus=(), model="start", forms="table-1", seed=[1, 2]
    )
    assert computed["train_network"] == 6
    training = next(grid.frame for grid in blocks(Grid) if grid.title == "Training")
    assert set(training["Recipe"]) == {"adam"}
    rows = query("SELECT model, split, accuracy FROM model_scores")
    percent = {(row["model"], row["split"]): 100 * row["accuracy"] for row in rows}
    for model, unseen, paper in (
        ("exposed-c1", "c2-tstar", 95.78 - 67.71),
        ("exposed-c2", "c1-tstar", 95.72 - 61.16),
    ):
        each = [
            percent[f"control, seed {seed}", unseen] - percent[f"{model}, seed {seed}", unseen]
            for seed in (1, 2)
        ]
        shown = finished.tables[1].frame.filter(pl.col("Model") == model)
        assert shown["Score", "Lowest", "Highest", "Paper"].row(0) == pytest.approx(
            (sum(each) / 2, min(each), max(each), paper)
        )


def test_mixing_comparisons_in_weakens_negation(query):
    run("retrain", forms="table-1")
    rows = query(
        "SELECT corpus, n_cue, n_both FROM cue_claims "
        "WHERE cue = 'negation' AND subset = 'all' AND split = 'train' ORDER BY corpus"
    )
    # 80 negated contradictions; then 50 triples, each with a negated pair of either label.
    assert [(row["n_both"], row["n_cue"]) for row in rows] == [(80, 80), (130, 180)]
    page = Path("reports/experiment-retrain.html").read_text(encoding="utf-8")
    assert "72.2%" in page
    assert Path("reports/experiment-retrain-cues.html").is_file()


def test_the_default_is_the_papers_method_and_every_reading_and_epoch_is_tested(blocks, query):
    run("type-violation")
    assert not [text for text in blocks(Text) if text.style == "warning"]
    assert query("SELECT count(*) AS n FROM pairs WHERE premise LIKE '% not less %'")[0]["n"]
    grids = {grid.title: grid.frame for grid in blocks(Grid)}
    assert set(grids["Training"]["Recipe"]) == {"paper"}
    curves, scores = grids["Accuracy after each epoch"], grids["Every run"]
    tests = {"held-out-nouns", "non-nouns", "no-vector-dropped", "adjectives-dropped"}
    assert set(curves["Test set", "Epoch"].rows()) == {(test, n) for test in tests for n in (1, 2)}
    columns = "Test set", "Model", "Accuracy"
    assert sorted(curves.filter("Kept")[columns].rows()) == sorted(scores[columns].rows())
    # These vectors have one word, "the".
    dropped = query("SELECT DISTINCT premise FROM pairs WHERE split = 'no-vector-dropped'")
    assert dropped == [{"premise": "the the"}]


def test_biased_exposure_trains_on_the_corpus_mixed_with_each_condition(blocks, sql_gives_rows):
    finished, _ = run("biased-exposure", recipe="adam", epochs=1)
    assert sql_gives_rows(blocks(Grid)) == 3
    training = next(grid.frame for grid in blocks(Grid) if grid.title == "Training")
    assert set(training["Recipe"]) == {"adam"}
    # 240 of the corpus, and the condition's 200 without one twin in twenty.
    assert training["Training pairs"].to_list() == [240 + 190] * 6
    assert finished.tables[1].frame["Test set", "Model"].rows() == [
        (f"{way}c{unseen}-tstar", f"{way}exposed-c{3 - unseen}")
        for way in ("", "apart-")
        for unseen in (1, 2)
    ]


def test_a_comparisons_file_of_ones_own_is_trained_and_tested_on(blocks, query, sql_gives_rows):
    taught = word_lists.RARE_NOUNS[80:85]
    chosen = triples(taught, ["tall", "wise"], 12, Random(0))
    parts = {"train": chosen[:8], "dev": chosen[8:9], "test": chosen[9:]}
    pl.concat(twins(split, part, "table-1") for split, part in parts.items()).write_csv("own.csv")
    finished, _ = run("retrain", suite="own.csv")
    assert finished.tables[0].frame["Pairs"].to_list() == [288, 288, 18, 18, 60, 60]
    assert sql_gives_rows(blocks(Grid)) == 3
    assert run("zero-shot", suite="own.csv")[1]["train_network"] == 0
    rows = query("SELECT premise FROM pairs WHERE split = 'held-out-nouns'")
    assert not {word for row in rows for word in row["premise"].split()} & set(taught)


def test_training_works_in_a_workspace_with_brackets(cli, blocks):
    printed = cli("experiment", "diagnose", *FLAGS, "--workspace", "ws [2024]").out
    assert "InferSent" in printed
