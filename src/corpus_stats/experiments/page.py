"""An experiment's report: its figures beside the paper's, and how they were made."""

from pathlib import Path

import polars as pl

from corpus_stats.experiments import charts
from corpus_stats.experiments.answers import answer_blocks
from corpus_stats.experiments.context import Design, ExperimentContext
from corpus_stats.experiments.paper import PUBLISHED, figures
from corpus_stats.experiments.results import CURVE_PAIRS, Results
from corpus_stats.experiments.steps import Subject
from corpus_stats.experiments.suites.vocabulary import coverage
from corpus_stats.experiments.tables import corpus_of
from corpus_stats.report.blocks import Block, Figure, Grid, Page, Section, Text


def experiment_page(
    context: ExperimentContext,
    design: Design,
    results: Results,
    warnings: list[str],
    more: list[Section],
) -> Page:
    name = context.settings.name
    published = PUBLISHED[name]
    theirs = pl.DataFrame(figures(name), ["test", "model", "accuracy"], orient="row")
    theirs = theirs.with_columns(pl.col("accuracy") / 100)
    ours = results.every_run.frame.select(
        test="Test set",
        run="Model",
        model=pl.col("Model").replace({run.name: run.model for run in design.runs}),
        accuracy="Accuracy",
    )
    findings: list[Block] = [
        *(Text(warning, "warning") for warning in dict.fromkeys(warnings)),
        *results.headline,
        *(Text(note, "note") for note in design.notes),
        Figure(
            "Accuracy on each test set",
            charts.accuracies(ours, theirs),
            "A circle is one model or seed. On a suite, no bag of words can pass the dashed line.",
        ),
        Text(f"In the paper's Table {published.table}: {published.finding}", "note"),
    ]
    method: list[Block] = [
        Text(
            f"The test sets are the splits of the corpus {corpus_of(name)}, so the sql command "
            "has every prediction. This command gives the page:"
        ),
        Text(context.settings.command(), "copyable"),
        results.every_run,
        _training(design),
        _coverage(context, design),
    ]
    return Page(
        f"Experiment: {name}",
        published.question,
        [
            Section("Results", findings),
            *more,
            Section("Answers", answer_blocks(results.answers) if results.answers else []),
            Section("Learning curves", _curves(results.curves, theirs)),
            Section("Method", method),
        ],
        kind="experiment",
        corpora=[corpus_of(name)],
    )


def _curves(curves: pl.DataFrame, theirs: pl.DataFrame) -> list[Block]:
    if curves.is_empty():
        return []
    return [
        Text(
            "A solid line is one seed, and a dashed line is the paper's figure. A dot marks the "
            "epoch that was kept, which dev accuracy alone decides. A test set of over "
            f"{CURVE_PAIRS:,} pairs is drawn here from a random {CURVE_PAIRS:,} of them."
        ),
        *(
            Figure(f"Accuracy on {test['test'][0]} after each epoch", charts.learning(test, theirs))
            for test in curves.partition_by("test")
        ),
        Grid(
            "Accuracy after each epoch",
            curves.drop("model").rename(
                {
                    "test": "Test set",
                    "run": "Model",
                    "epoch": "Epoch",
                    "accuracy": "Accuracy",
                    "kept": "Kept",
                }
            ),
            formats={"Accuracy": ".2%"},
            folded=True,
        ),
    ]


def _training(design: Design) -> Grid:
    rows = [
        {
            "Model": run.name,
            "Recipe": run.training["recipe"],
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


def _coverage(context: ExperimentContext, design: Design) -> Grid:
    seen = context.vocabulary.seen
    rows = []
    for test, pairs in design.tests.items() if seen else ():
        known, used = coverage(pairs, seen)
        rows.append({"Test set": test, "Words": used, "In corpus": known, "Share": known / used})
    caption = "Distinct tokens, in lower case, that the corpus's training pairs also have."
    return Grid("Vocabulary coverage", pl.DataFrame(rows), caption, formats={"Share": ".1%"})
