"""A study as a Prefect flow, with a subflow for each step."""

from pathlib import Path

from prefect import flow
from prefect.client.schemas.objects import State
from prefect.states import Completed, Failed

from corpus_stats.flows.backends import dask_runner, prefect_api, quiet_console
from corpus_stats.flows.steps import Corpora, take_steps
from corpus_stats.pipeline.study_run import StudyRun
from corpus_stats.settings.study import Study, load


def _study(corpora: Corpora) -> State[None]:
    take_steps(run := corpora.run)
    if run.crossed:
        return Failed(name="GateCrossed", message=" ".join(run.crossed))
    if all(corpus.unchanged for corpus in run.outcomes):
        return Completed(name="Unchanged", message="Nothing has changed since the last run.")
    return Completed(message="The reports are up to date.")


@flow(name="corpus-stats", persist_result=False)
def study_file(study: str, workspace: str, reports: str) -> State[None]:
    """Run a study file, as it stands at each run."""
    return _study(Corpora(StudyRun(load(Study, Path(study)), workspace, reports)))


def run_as_flow(run: StudyRun, dask: str | None) -> None:
    """Run a study once, on the configured Prefect server or on a temporary one."""
    with quiet_console(), dask_runner(dask) as tasks, prefect_api(run.runner.workspace):
        once = flow(name=study_file.name, persist_result=False, task_runner=tasks)(_study)
        state = once(Corpora(run), return_state=True)
    if state.name != "GateCrossed":
        state.result()  # Raises whatever stopped the run.
