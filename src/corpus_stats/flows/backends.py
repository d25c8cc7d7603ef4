"""What a flow runs against: a Prefect server, and perhaps a Dask cluster."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from prefect.client.orchestration import get_client
from prefect.settings import get_current_settings

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.flows.server import own_server
from corpus_stats.messages import log
from corpus_stats.settings.folders import workspace_folder
from corpus_stats.workspace.runner import threads

#: What a server for one run can start without.
_TEMPORARY = dict.fromkeys(
    (
        "PREFECT_SERVER_UI_ENABLED",
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START",
        "PREFECT_SERVER_SERVICES_SCHEDULER_ENABLED",
        "PREFECT_SERVER_SERVICES_LATE_RUNS_ENABLED",
    ),
    "false",
)


def configured_api() -> str | None:
    """The address of the user's own Prefect server, if they have set one. It must answer."""
    if not (url := get_current_settings().api.url):
        return None
    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            raise CorpusStatsError(
                f"The Prefect server at {url} does not answer ({type(error).__name__}). "
                "Start it, or unset PREFECT_API_URL."
            )
    return url


@contextmanager
def prefect_api(workspace: Path | None = None) -> Iterator[None]:
    """The configured server, else a temporary one on loopback that Dask's workers share.

    Prefect's own temporary server would open, and migrate, the user's database.
    """
    if configured_api():
        yield
        return
    log.info("Starting a temporary Prefect server.")
    # A folder for each version, as one cannot open a newer one's database.
    home = workspace_folder(workspace) / "prefect" / f"temporary-{version('prefect')}"
    with own_server(home, _TEMPORARY, detached=False):
        try:
            yield
        finally:
            _flush()


def _flush() -> None:
    """Send the last logs and task states while the server is still there to take them."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    APILogWorker.drain_all(timeout=10)
    EventsWorker.drain_all(timeout=10)


@contextmanager
def dask_runner(where: str | None) -> Iterator[Any]:
    """A task runner for "local" or a scheduler's address; None for Prefect's own threads."""
    if where is None:
        yield None
        return
    try:
        from distributed import Client, LocalCluster
        from prefect_dask.task_runners import DaskTaskRunner
    except ImportError:
        raise CorpusStatsError(
            f'{option("dask")} needs the dask extra. In a clone, run: pip install ".[dask]"'
        ) from None
    with ExitStack() as stack:
        if where == "local":
            cluster = LocalCluster(  # type: ignore[no-untyped-call]
                host="127.0.0.1",
                processes=True,
                n_workers=threads(),
                threads_per_worker=1,
                dashboard_address=None,
                scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
                silence_logs=logging.ERROR,
            )
            where = stack.enter_context(cluster).scheduler_address
        try:
            with Client(where, timeout=10, set_as_default=False) as client:  # type: ignore[no-untyped-call]
                if not client.nthreads():
                    log.info("Dask at %s has no workers yet; tasks will wait for one.", where)
        except (OSError, ValueError):
            raise CorpusStatsError(
                f"No Dask scheduler answers at {where!r}. Give local, or an address such as "
                "tcp://127.0.0.1:8786."
            ) from None
        yield DaskTaskRunner(address=where)


@contextmanager
def quiet_console() -> Iterator[None]:
    """Keep Prefect's own lines off the terminal. They still reach its server."""
    handlers = [h for h in logging.getLogger().handlers if h.name == "console"]
    levels = [handler.level for handler in handlers]
    for handler in handlers:
        handler.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for handler, level in zip(handlers, levels, strict=True):
            handler.setLevel(level)
