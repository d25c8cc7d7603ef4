"""The paper's experiments as a Prefect flow, with a task for each step."""

from collections.abc import Mapping
from pathlib import Path

from prefect import flow
from prefect.artifacts import create_markdown_artifact

from corpus_stats.experiments.run import Finished, run_experiment
from corpus_stats.experiments.settings import ExperimentSettings
from corpus_stats.flows.backends import prefect_api, quiet_console
from corpus_stats.flows.runner import PrefectRunner
from corpus_stats.pipeline.opening import workspace_at
from corpus_stats.settings.base import checked
from corpus_stats.settings.folders import Location, reports_folder


@flow(name="experiment", flow_run_name="{name}", persist_result=False, validate_parameters=False)
def experiment(
    name: str, flags: Mapping[str, object], workspace: Location = None, reports: Location = None
) -> Finished:
    """One experiment. `flags` are those of the command, as in {"model": "DIR", "seed": [0, 1]}."""
    settings = checked(ExperimentSettings, {**flags, "name": name})
    runner = PrefectRunner(workspace_at(workspace))
    finished = run_experiment(settings, runner, reports_folder(reports))
    create_markdown_artifact(finished.markdown(), key=f"experiment-{name}")
    return finished


def run_as_flow(settings: ExperimentSettings, workspace: Path, reports: Path) -> Finished:
    """Run once, on the configured Prefect server or on a temporary one."""
    flags = settings.model_dump(exclude={"name"}, exclude_defaults=True)
    with quiet_console(), prefect_api(workspace):
        return experiment(settings.name, flags, workspace, reports)
