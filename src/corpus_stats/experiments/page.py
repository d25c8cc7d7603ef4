"""An experiment's report: its figures beside the paper's, and how they were made."""

from pathlib import Path

import polars as pl

from corpus_stats.experiments.bench import Bench, Design
from corpus_stats.experiments.charts import accuracies
from corpus_stats.experiments.paper import PUBLISHED
from corpus_stats.experiments.results import Results, context_tying, over_seeds
from corpus_stats.experiments.steps import Subject
from corpus_stats.experiments.suites.vocabulary import coverage
from corpus_stats.report.blocks import Block, Figure, Finding, Findings, Grid, Page, Section, Text
from corpus_stats.report.model_charts import confusion
from corpus_stats.schema import in_label_order

_NONE = "–"


def experiment_page(bench: Bench, design: Design, results: Results, more: list[Section]) -> Page:
    name = bench.settings.name
    published = PUBLISHED[name]
    chart = Figure(
        "Accuracy on each test set",
        accuracies(results.scores),
        "A circle is one model or seed. On a suite, no bag of words can pass the dashed line.",
    )
    paper = Text(f"In the paper's Table {published.table}: {published.finding}", "note")
    return Page(
        f"Experiment: {name}",
        published.question,
        [
            Section("Results", [*_warnings(bench), *headline(name, results), chart, paper]),
            *more,
            Section("Answers", _answers(results) if name == "diagnose" else []),
            Section("Method", _method(bench, design, results)),
        ],
    )


def headline(experiment: str, results: Results) -> list[Grid]:
    """The tables that are also printed."""
    accuracy = _beside_paper(
        "Accuracy (%), beside the paper's",
        over_seeds(results.scores),
        "Accuracy",
        "The paper's models were trained on all of SNLI, with GloVe vectors and 2,048 units a "
        "direction, and tested on its own suites.",
        results.scores_sql,
    )
    if experiment != "biased-exposure":
        return [accuracy]
    tying = _beside_paper(
        "Context-tying score (points)",
        over_seeds(context_tying(results.scores), "tying"),
        "Score",
        "The control's accuracy minus the exposed model's, in the context where the exposed model "
        "did not see the phrases. Above zero, having seen them elsewhere did harm.",
        results.scores_sql,
    )
    return [accuracy, tying]


def _beside_paper(title: str, summary: pl.DataFrame, value: str, caption: str, sql: str) -> Grid:
    shown = {"mean": value, "paper": "Paper", "lowest": "Lowest", "highest": "Highest"}
    frame = summary.select(
        pl.col("test").alias("Test set"),
        pl.col("model").alias("Model"),
        *((100 * pl.col(old)).alias(new) for old, new in shown.items()),
        pl.col("seeds").alias("Seeds"),
        pl.col("n").alias("Pairs"),
    )
    if (summary["seeds"] == 1).all():
        frame = frame.drop("Lowest", "Highest", "Seeds")
    else:
        caption = f"The mean over seeds, and its range. {caption}"
    return Grid(title, frame, caption, sql, missing=_NONE)


def _warnings(bench: Bench) -> list[Text]:
    settings = bench.settings
    if settings.name not in ("zero-shot", "type-violation") or not settings.model:
        return []
    checked = "the corpus given here" if bench.vocabulary.seen else "Comparisons alone"
    return [
        Text(
            f"The held-out words were checked against {checked}. A model that was trained or "
            "pretrained on other text may have seen them.",
            "warning",
        )
    ]


def _answers(results: Results) -> list[Block]:
    """The paper's Figures 2 and 3."""
    labels = in_label_order([*results.confusion["gold"], *results.confusion["predicted"]])
    # Every matrix gets every column, so that they can be read against each other.
    cells = (
        results.confusion.select("run", "test", "gold")
        .unique(maintain_order=True)
        .join(pl.DataFrame({"predicted": labels}), how="cross", maintain_order="left_right")
    )
    cells = cells.join(results.confusion, on=cells.columns, how="left", maintain_order="left")
    cells = cells.with_columns(pl.col("n").fill_null(0))
    runs = cells.partition_by("run")
    figures = [
        Figure(run["run"][0], confusion(run.select("gold", "predicted", "n", model="test"), labels))
        for run in runs
    ]
    counts = cells.pivot("predicted", index=["run", "test", "gold"], values="n").rename(
        {"run": "Model", "test": "Test set", "gold": "Gold label"}
    )
    return [
        Findings("Does the order of the words change the answers?", [*map(_verdict, runs)]),
        *figures,
        Grid("Counts of each answer", counts, sql=results.confusion_sql, folded=True),
    ]


def _verdict(cells: pl.DataFrame) -> Finding:
    """Whether the rows of a model's confusion matrices are the same."""
    same = cells.group_by("test", "predicted").agg(same=pl.col("share").drop_nulls().n_unique() < 2)
    differing = sorted(set(same.filter(~pl.col("same"))["test"]))
    if differing:
        sentence = f"Its answers differ with the gold label on {', '.join(differing)}."
        return Finding("rows differ", cells["run"][0], sentence)
    sentence = (
        "On every test set it gives each answer equally often whatever the gold label, as a model "
        "that ignores word order must."
    )
    return Finding("identical rows", cells["run"][0], sentence, strong=True)


def _method(bench: Bench, design: Design, results: Results) -> list[Block]:
    each = results.scores.select(
        pl.col("test").alias("Test set"),
        pl.col("run").alias("Model"),
        pl.col("n_correct").alias("Correct"),
        pl.col("n").alias("Pairs"),
        pl.col("accuracy").alias("Accuracy"),
        pl.col("accuracy_low").alias("Low"),
        pl.col("accuracy_high").alias("High"),
    )
    return [
        Text(
            f"The test sets are the splits of the corpus {results.corpus}, so the sql command "
            "has every prediction. This command gives the page:"
        ),
        Text(bench.settings.command(), "copyable"),
        Grid(
            "Every run",
            each,
            "Wilson 95% intervals. They treat twins as independent, and ignore the seed.",
            results.scores_sql,
            formats=dict.fromkeys(("Accuracy", "Low", "High"), ".2%"),
            folded=True,
        ),
        _training(design),
        _coverage(bench, design),
    ]


def _training(design: Design) -> Grid:
    rows = [
        {
            "Model": run.name,
            "Training pairs": run.training["train_pairs"],
            "Epochs": len(run.training["dev_accuracy"]),
            "Best epoch": run.training["best_epoch"],
            "On dev": max(run.training["dev_accuracy"]),
            "Folder": f"cache/{Path(run.subject.source).name}",
        }
        for run in design.runs
        if run.training and isinstance(run.subject, Subject)
    ]
    caption = "Each folder, in the workspace, is a saved model that `predict` opens."
    return Grid("Training", pl.DataFrame(rows), caption, formats={"On dev": ".1%"})


def _coverage(bench: Bench, design: Design) -> Grid:
    seen = bench.vocabulary.seen
    rows = []
    for test, pairs in design.tests.items() if seen else ():
        known, used = coverage(pairs, seen)
        rows.append({"Test set": test, "Words": used, "In corpus": known, "Share": known / used})
    caption = "Distinct tokens, in lower case, that the corpus's training pairs also have."
    return Grid("Vocabulary coverage", pl.DataFrame(rows), caption, formats={"Share": ".1%"})
