"""Serve a study on a schedule, with a Prefect server of its own if the user has none."""

import signal
from contextlib import ExitStack
from pathlib import Path

from filelock import FileLock, Timeout
from prefect.client.orchestration import get_client
from prefect.client.schemas.actions import GlobalConcurrencyLimitUpdate
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import (
    ConcurrencyLimitConfig,
    ConcurrencyLimitStrategy,
    State,
    StateType,
)
from prefect.exceptions import ObjectNotFound
from prefect.schedules import Schedule
from prefect.states import Crashed
from prefect.types.entrypoint import EntrypointType

from corpus_stats.errors import CorpusStatsError
from corpus_stats.flows.audit import study_file
from corpus_stats.flows.backends import configured_api
from corpus_stats.flows.server import own_server
from corpus_stats.messages import log
from corpus_stats.workspace.cache import content_key
from corpus_stats.workspace.files import make_folder

#: By default a new schedule waits up to a minute to be noticed.
_SERVER = {"PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS": "10"}


def serve(study: Path, schedule: Schedule, workspace: Path, reports: Path) -> None:
    """Run the study on its schedule until interrupted."""
    name = f"{study.stem}-{content_key(str(study), str(workspace))[:8]}"
    name = "".join(char if char.isalnum() else "-" for char in name)
    home = workspace / "prefect" / name
    make_folder(home)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(home / "schedule.lock", timeout=0))
        except Timeout:
            raise CorpusStatsError(
                f"{study} is being scheduled already. Stop that first."
            ) from None
        if not (url := configured_api()):
            if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
                signal.signal(signal.SIGHUP, signal.default_int_handler)
            log.info("Starting a Prefect server. Its log is %s.", home / "server.log")
            url = stack.enter_context(own_server(home, _SERVER, detached=True))
            _recover(name)
            print(f"Prefect's UI: {url.removesuffix('/api')}")
        print(f"Serving {name} on {url}. Stop with Ctrl-C.", flush=True)
        study_file.serve(
            name=name,
            schedule=schedule,
            parameters={"study": str(study), "workspace": str(workspace), "reports": str(reports)},
            # A run that falls due while another is going is dropped, so that none pile up.
            global_limit=ConcurrencyLimitConfig(
                limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW
            ),
            entrypoint_type=EntrypointType.MODULE_PATH,
            print_starting_message=False,
        )


def _recover(name: str) -> None:
    """Clear up this schedule's runs after a power cut, on our own newly started server.

    Prefect stores a run's slot on disk and the lease that would free it in memory, so a run that
    died with its server would have every later one cancelled.
    """
    under_way = [StateType.PENDING, StateType.RUNNING, StateType.CANCELLING]
    with get_client(sync_client=True) as client:
        try:
            ours = client.read_deployment_by_name(f"{study_file.name}/{name}")
        except ObjectNotFound:
            return
        stranded = FlowRunFilter.model_validate(
            {"deployment_id": {"any_": [ours.id]}, "state": {"type": {"any_": under_way}}}
        )
        for run in client.read_flow_runs(flow_run_filter=stranded):
            crashed: State[None] = Crashed(message="The schedule was killed during this run.")
            client.set_flow_run_state(run.id, crashed, force=True)
        if limit := ours.global_concurrency_limit:
            free = GlobalConcurrencyLimitUpdate(active_slots=0)
            client.update_global_concurrency_limit(limit.name, free)
