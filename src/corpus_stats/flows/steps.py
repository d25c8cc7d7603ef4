"""The four steps of a study, each a flow. Called from another flow, they are its subflows."""

import re
import warnings
from typing import Unpack

from prefect import flow, get_run_logger
from prefect.artifacts import create_markdown_artifact

from corpus_stats.errors import CorpusStatsError
from corpus_stats.flows.runner import CallersTaskRunner, PrefectRunner
from corpus_stats.pipeline.join import join_model
from corpus_stats.pipeline.publish import Outcome
from corpus_stats.pipeline.study_run import StudyRun, planned
from corpus_stats.report.finding import by_question
from corpus_stats.report.plain_tables import markdown_text
from corpus_stats.settings.base import checked
from corpus_stats.settings.folders import Location
from corpus_stats.settings.model import ModelSettings
from corpus_stats.settings.options import CorpusOptions, JoinOptions, Sources

# Prefect describes a flow's parameters with pydantic, which does not know `Unpack`.
warnings.filterwarnings("ignore", "typing.Unpack is not a Python type")
_step = flow(persist_result=False, validate_parameters=False, task_runner=CallersTaskRunner())


class Corpora:
    """What the steps hand on. Prefect's server and Dask's workers get nothing of what is in it."""

    __slots__ = ("run",)

    def __init__(self, run: StudyRun) -> None:
        self.run, run.runner = run, PrefectRunner(run.runner.workspace)

    def __reduce__(self) -> tuple[type[list[str]], tuple[list[str]]]:
        return list, (self.run.names,)


@_step
def ingest(source: Sources | Corpora | None = None, **options: Unpack[CorpusOptions]) -> Corpora:
    """Read a corpus, or a study file's corpora and predictions."""
    if not isinstance(source, Corpora):
        source = Corpora(planned(source, options))
    source.run.ingest()
    return source


@_step
def measure(corpora: Corpora) -> Corpora:
    """Find the cues, count them, and fit the baselines."""
    corpora.run.measure()
    return corpora


@_step
def report(corpora: Corpora) -> Corpora:
    """Draw every corpus's report, and only then make the results current."""
    corpora.run.report()
    for outcome in corpora.run.outcomes:
        announce(outcome)
    return corpora


@_step
def join(
    corpora: Corpora,
    predictions: Location = None,
    model: str | None = None,
    **options: Unpack[JoinOptions],
) -> Corpora:
    """Score the models that were ingested or, after `report`, add one from a file."""
    run = corpora.run
    if predictions is None and model is None and not options:
        run.join()
    elif len(run.outcomes) == 1:
        settings = checked(ModelSettings, {**options, "name": model, "file": predictions})
        announce(join_model(run.names[0], settings, run.runner, run.reports))
    else:
        raise CorpusStatsError("Predictions are joined to one corpus, after its report.")
    return corpora


def take_steps(run: StudyRun) -> None:
    """A study's models are known from the start, so they are joined before its one drawing."""
    with run.locked():
        report(join(measure(ingest(Corpora(run)))))


def announce(outcome: Outcome) -> None:
    """Publish a corpus's findings as an artifact of the current flow run."""
    name, logger = outcome.manifest.name, get_run_logger()
    logger.info("%s: %s", name, "unchanged since the last run" if outcome.unchanged else "updated")
    for warning in outcome.manifest.warnings:
        logger.warning("%s", warning)
    lines = []
    for question, findings in by_question(outcome.findings).items():
        lines += [f"\n## {question}\n", *(f"- {markdown_text(f.text)}" for f in findings)]
    report = f"\nReport: {markdown_text(str(outcome.report))}"
    key = "findings-" + re.sub(r"[^a-z0-9]+", "-", name.lower())
    create_markdown_artifact("\n".join([f"# {markdown_text(name)}", *lines, report]), key=key)
