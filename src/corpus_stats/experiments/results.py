"""An experiment's test sets as a corpus, and its results as the workspace's views give them."""

from dataclasses import dataclass

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.experiments import paper
from corpus_stats.experiments.bench import COLUMNS, Design, Run
from corpus_stats.experiments.steps import Subject, kept, predict_pairs
from corpus_stats.messages import log, muted
from corpus_stats.pipeline.audit import audit_corpus
from corpus_stats.settings.base import checked
from corpus_stats.settings.corpus import CorpusSettings
from corpus_stats.workspace import store
from corpus_stats.workspace.database import connect, query
from corpus_stats.workspace.runner import Runner

_SCORES = """
SELECT split AS test, model AS run, n, n_correct, accuracy, accuracy_low, accuracy_high
FROM model_scores"""
_CONFUSION = "SELECT split AS test, model AS run, gold, predicted, n, share FROM model_confusion"
#: Each exposed model, and the phrases that it saw only in the other context.
_UNSEEN_CONTEXT = {"exposed-c1": "c2-tstar", "exposed-c2": "c1-tstar"}


@dataclass(frozen=True)
class Results:
    #: The name of the test sets' corpus in the workspace.
    corpus: str
    #: test, run, model, seed, n, n_correct, accuracy, accuracy_low, accuracy_high, paper
    scores: pl.DataFrame
    #: test, run, model, seed, gold, predicted, n, share
    confusion: pl.DataFrame

    @property
    def scores_sql(self) -> str:
        return self._shown(_SCORES)

    @property
    def confusion_sql(self) -> str:
        return self._shown(_CONFUSION)

    def _shown(self, sql: str) -> str:
        return f"{sql.strip()}\nWHERE corpus = '{self.corpus}'"


def audit(name: str, splits: dict[str, pl.DataFrame], runner: Runner, **more: object) -> None:
    """Store labelled pairs as a corpus, with the paper's measures."""
    pairs = pl.concat(
        _numbered(part.select(*COLUMNS, split=pl.lit(split))) for split, part in splits.items()
    )
    values = {"name": name, "sources": kept(pairs, runner).path, "quick": True, "language": "en"}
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
    corpus, names = f"experiment-{experiment}-tests", [run.name for run in design.runs]
    if twice := [name for name in names if names.count(name) > 1]:
        raise CorpusStatsError(f"Two models are named {twice[0]!r}. Use --predictions NAME=FILE.")
    models = [
        {"name": run.name, "split": test, "file": kept(_numbered(answers), runner).path}
        for run in design.runs
        for test, answers in _predictions(run, design.tests, runner).items()
    ]
    audit(corpus, design.tests, runner, model=models)
    cells = pl.DataFrame(
        [
            (test, run.name, run.model, run.seed, paper.figure(experiment, test, run.model))
            for test in design.tests
            for run in design.runs
        ],
        {"test": str, "run": str, "model": str, "seed": int, "paper": float},
        orient="row",
    )
    with connect(runner.workspace, [corpus], ["model_scores", "model_confusion"]) as connection:
        scores, confusion = (
            cells.join(query(connection, sql), on=["test", "run"], maintain_order="left_right")
            for sql in (_SCORES, _CONFUSION)
        )
    return Results(corpus, scores, confusion.drop("paper"))


def _predictions(
    run: Run, tests: dict[str, pl.DataFrame], runner: Runner
) -> dict[str, pl.DataFrame]:
    if not isinstance(run.subject, Subject):
        return run.subject
    answers = {}
    for test, pairs in tests.items():
        job = predict_pairs(run.subject, kept(pairs.select("premise", "hypothesis"), runner))
        output = runner.one(f"Testing {run.name} on {test}", job)
        answers[test] = pl.read_parquet(output["predictions"].path)
    return answers


def over_seeds(scores: pl.DataFrame, value: str = "accuracy") -> pl.DataFrame:
    """Each model's mean on each test, with its lowest and highest if there are several seeds."""
    several = pl.len() > 1
    return scores.group_by("test", "model", maintain_order=True).agg(
        pl.col("n", "paper").first(),
        seeds=pl.len(),
        mean=pl.col(value).mean(),
        lowest=pl.when(several).then(pl.col(value).min()),
        highest=pl.when(several).then(pl.col(value).max()),
    )


def context_tying(scores: pl.DataFrame) -> pl.DataFrame:
    """The control's accuracy minus each exposed model's, where its phrases were not seen."""
    unseen = pl.col("test") == pl.col("model").replace_strict(_UNSEEN_CONTEXT, default=None)
    control = scores.filter(model="control").select("test", "seed", "accuracy", "paper")
    return (
        scores.filter(unseen)
        .join(control, on=["test", "seed"], suffix="_control", maintain_order="left")
        .select(
            *("test", "model", "seed", "n"),
            tying=pl.col("accuracy_control") - pl.col("accuracy"),
            paper=pl.col("paper_control") - pl.col("paper"),
        )
    )
