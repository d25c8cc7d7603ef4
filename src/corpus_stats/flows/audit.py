"""A study as a Prefect flow."""

import re
from pathlib import Path

from prefect import flow, get_run_logger
from prefect.artifacts import create_markdown_artifact
from prefect.client.schemas.objects import State
from prefect.states import Completed, Failed

from corpus_stats.flows.backends import dask_runner, prefect_api, quiet_console
from corpus_stats.flows.runner import PrefectRunner
from corpus_stats.pipeline.publish import Outcome
from corpus_stats.pipeline.study_run import StudyOutcome, run_study
from corpus_stats.report.finding import by_question
from corpus_stats.report.plain_tables import markdown_text
from corpus_stats.settings.study import Study, load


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


def _run(study: Study, workspace: Path, reports: Path) -> StudyOutcome:
    outcome = run_study(study, PrefectRunner(workspace), reports)
    for corpus in outcome.corpora:
        announce(corpus)
    return outcome


def _state(outcome: StudyOutcome) -> State[None]:
    if outcome.crossed:
        return Failed(name="GateCrossed", message=" ".join(outcome.crossed))
    if all(corpus.unchanged for corpus in outcome.corpora):
        return Completed(name="Unchanged", message="Nothing has changed since the last run.")
    return Completed(message="The reports are up to date.")


@flow(name="corpus-stats", persist_result=False)
def study_file(study: str, workspace: str, reports: str) -> State[None]:
    """Run a study file, as it stands at each run."""
    return _state(_run(load(Study, Path(study)), Path(workspace), Path(reports)))


def run_as_flow(study: Study, workspace: Path, reports: Path, dask: str | None) -> StudyOutcome:
    """Run a study once, on the configured Prefect server or on a temporary one."""
    outcomes = []

    def once() -> State[None]:
        outcomes.append(_run(study, workspace, reports))
        return _state(outcomes[0])

    with quiet_console(), dask_runner(dask) as task_runner, prefect_api(workspace):
        as_flow = flow(name="corpus-stats", persist_result=False, task_runner=task_runner)(once)
        state = as_flow(return_state=True)
    if not outcomes:
        state.result()  # Raises what stopped the run.
    return outcomes[0]
