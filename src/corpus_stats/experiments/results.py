"""An experiment's test sets as a corpus, and each model's results on them."""

from dataclasses import dataclass

import polars as pl

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.experiments import tables
from corpus_stats.experiments.context import COLUMNS, Design, Run
from corpus_stats.experiments.steps import Subject, kept, predict_pairs, score_epochs
from corpus_stats.formats.frames import frames_of
from corpus_stats.messages import log, muted
from corpus_stats.pipeline.audit import audit_corpus
from corpus_stats.report.blocks import Grid
from corpus_stats.settings.base import checked
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.workspace import store
from corpus_stats.workspace.database import connect
from corpus_stats.workspace.runner import Runner
from corpus_stats.workspace.tables import read

#: A larger test set, such as the training pairs, is sampled for its learning curve.
CURVE_PAIRS = 12_000


@dataclass(frozen=True)
class Results:
    headline: list[Grid]
    every_run: Grid
    #: For `diagnose` alone.
    answers: Grid | None
    #: test, run, model, epoch, accuracy, and whether that epoch was `kept`
    curves: pl.DataFrame


def audit(name: str, splits: dict[str, pl.DataFrame], runner: Runner, **more: object) -> None:
    """Store labelled pairs as a corpus, with the paper's measures."""
    pairs = pl.concat(
        _numbered(part.select(*COLUMNS, split=pl.lit(split))) for split, part in splits.items()
    )
    values = {"name": name, "sources": frames_of(pairs), "quick": True, "language": "en"}
    log.info("Storing the corpus %s.", name)
    # The audit's notes and warnings are about how files were read, and these files are our own.
    with muted():
        audit_corpus(checked(CorpusSettings, values | more), runner, None)
    with store.writing(runner.workspace, name):
        # So that `remove --old` keeps the trained models for as long as their results are kept.
        manifest = store.read(runner.workspace, name)
        store.write(runner.workspace, manifest.model_copy(update={"jobs": sorted({*runner.jobs})}))


def _numbered(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_row_index("pair_id").cast({"pair_id": pl.String})


def evaluate(experiment: str, design: Design, runner: Runner) -> Results:
    corpus, names = tables.corpus_of(experiment), [run.name for run in design.runs]
    if twice := [name for name in names if names.count(name) > 1]:
        raise CorpusStatsError(
            f"Two models are named {twice[0]!r}. Use {option('predictions', 'NAME=FILE')}."
        )
    models = [
        {"name": run.name, "split": test, "file": kept(_numbered(answers), runner).path}
        for run in design.runs
        for test, answers in _predictions(run, design.tests_of(run), runner).items()
    ]
    curves = _curves(design, runner)
    audit(corpus, design.tests, runner, model=models)
    tests, several_seeds = list(design.tests), len({run.seed for run in design.runs} - {None}) > 1
    with connect(runner.workspace, [corpus], ["model_scores", "model_confusion"]) as connection:
        return Results(
            tables.headline(connection, experiment, tests, several_seeds),
            tables.every_run(connection, experiment, tests),
            tables.answers(connection) if experiment == "diagnose" else None,
            curves,
        )


def _predictions(
    run: Run, tests: dict[str, pl.DataFrame], runner: Runner
) -> dict[str, pl.DataFrame]:
    if isinstance(run.subject, dict):
        return run.subject
    answers = {}
    for test, pairs in tests.items():
        texts = pairs.select("premise", "hypothesis")
        if isinstance(run.subject, Subject):
            job = predict_pairs(run.subject, kept(texts, runner))
            found = read(runner.one(f"Testing {run.name} on {test}", job)["predictions"]).collect()
        else:
            found = run.subject.predict(texts)
        if "predicted" not in found.columns:
            raise CorpusStatsError(f"{run.name} gives scores only, and an experiment tests labels.")
        answers[test] = found.drop("predicted_score", strict=False)
    return answers


def _curves(design: Design, runner: Runner) -> pl.DataFrame:
    rows = []
    for run in design.runs:
        if not (run.training and isinstance(run.subject, Subject)):
            continue
        for test, pairs in design.tests_of(run).items():
            some = pairs.sample(CURVE_PAIRS, seed=0) if len(pairs) > CURVE_PAIRS else pairs
            epochs, best = len(run.training["dev_accuracy"]), run.training["best_epoch"]
            job = score_epochs(run.subject, epochs, kept(some.select(COLUMNS), runner))
            found = runner.one(f"Testing each epoch of {run.name} on {test}", job).facts["accuracy"]
            rows += [
                (test, run.name, run.model, epoch, accuracy, epoch == best)
                for epoch, accuracy in enumerate(found, 1)
            ]
    return pl.DataFrame(rows, ["test", "run", "model", "epoch", "accuracy", "kept"], orient="row")
