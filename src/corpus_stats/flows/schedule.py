"""Serve a study on a schedule, with a Prefect server of its own if the user has none."""

import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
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
from prefect.schedules import Cron, Interval, Schedule
from prefect.settings import PREFECT_API_URL, temporary_settings
from prefect.states import Crashed
from prefect.types.entrypoint import EntrypointType

from corpus_stats.errors import CorpusStatsError
from corpus_stats.flows.audit import study_file
from corpus_stats.flows.backends import configured_api
from corpus_stats.messages import log
from corpus_stats.workspace.cache import content_key

_SECONDS_TO_START = 240


def timetable(cron: str | None, every: float | None, timezone: str) -> Schedule:
    from zoneinfo import available_timezones

    if timezone != "UTC" and timezone not in available_timezones():
        raise CorpusStatsError(f"{timezone!r} is not a time zone. Give one such as Europe/Oslo.")
    if every is not None:
        return Interval(timedelta(seconds=every), timezone=timezone)
    try:
        return Cron(str(cron), timezone=timezone)
    except ValueError:
        raise CorpusStatsError(
            f"{cron!r} is not a cron expression. For 02:00 each night, give '0 2 * * *'."
        ) from None


def serve(study: Path, schedule: Schedule, workspace: Path, reports: Path) -> None:
    """Run the study on its schedule until interrupted."""
    name = f"{study.stem}-{content_key(str(study), str(workspace))[:8]}"
    name = "".join(char if char.isalnum() else "-" for char in name)
    home = workspace / "prefect" / name
    home.mkdir(parents=True, exist_ok=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(home / "schedule.lock", timeout=0))
        except Timeout:
            raise CorpusStatsError(
                f"{study} is being scheduled already. Stop that first."
            ) from None
        if not (url := configured_api()):
            url = stack.enter_context(_own_server(home))
            stack.enter_context(temporary_settings({PREFECT_API_URL: url}))
            _recover()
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


def _recover() -> None:
    """Clear up after a power cut, on a server of our own that has only just started.

    Prefect stores a run's slot on disk and the lease that would free it in memory, so a run that
    died with its server would have every later one cancelled.
    """
    under_way = [StateType.PENDING, StateType.RUNNING, StateType.CANCELLING]
    stranded = FlowRunFilter.model_validate({"state": {"type": {"any_": under_way}}})
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(flow_run_filter=stranded):
            crashed: State[None] = Crashed(message="The schedule was killed during this run.")
            client.set_flow_run_state(run.id, crashed, force=True)
        for limit in client.read_global_concurrency_limits():
            free = GlobalConcurrencyLimitUpdate(active_slots=0)
            client.update_global_concurrency_limit(limit.name, free)


@contextmanager
def _own_server(home: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}/api"
    settings = {
        "PREFECT_HOME": str(home),
        "PREFECT_API_URL": url,
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "ui"),
        # By default a new schedule waits up to a minute to be noticed.
        "PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS": "10",
    }
    log.info("Starting a Prefect server. Its log is %s.", home / "server.log")
    start = ["-m", "prefect", "server", "start", "--host", "127.0.0.1", "--port", str(port)]
    with (home / "server.log").open("ab") as output:
        # In a session of its own, so that Ctrl-C stops the runs first and the server last.
        server = subprocess.Popen(
            [sys.executable, *start],
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    try:
        _await_health(url, server, home)
        yield url
    finally:
        server.terminate()
        try:
            server.wait(timeout=15)
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            server.kill()
            server.wait()


def _await_health(url: str, server: subprocess.Popen[bytes], home: Path) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + _SECONDS_TO_START
    while server.poll() is None and time.monotonic() < deadline:
        try:
            with direct.open(f"{url}/health", timeout=2):
                return
        except OSError:
            time.sleep(0.25)
    raise CorpusStatsError(f"The Prefect server did not start. See {home / 'server.log'}.")
