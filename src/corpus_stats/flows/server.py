"""A Prefect server of our own: on loopback, with its database in a folder of the workspace."""

import os
import re
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock
from prefect.settings import PREFECT_API_URL, get_current_settings, temporary_settings

from corpus_stats.errors import CorpusStatsError
from corpus_stats.workspace.files import make_folder

_SECONDS_TO_START = 240
#: The user's Prefect settings that reach it: who may call it, and what it logs or sends. Any
#: other might lead it to their own server's database, queues or leases.
_INHERITED = re.compile(r"AUTH_STRING|CSRF|CORS|ANALYTICS|TELEMETRY|PROMOTIONAL|LOGGING_LEVEL")


@contextmanager
def own_server(home: Path, settings: Mapping[str, str], *, detached: bool) -> Iterator[str]:
    """Start a server, make it Prefect's current one, and yield its address.

    Ctrl-C does not reach one that is `detached`, so that the runs stop first and it stops last.
    """
    make_folder(home)
    with ExitStack() as stack:
        with FileLock(home / "start.lock"):  # Two first starts race in its migrations.
            with socket.create_server(("127.0.0.1", 0)) as probe:
                port = probe.getsockname()[1]
            url = f"http://127.0.0.1:{port}/api"
            start = ["-m", "prefect", "server", "start", "--host", "127.0.0.1", "--port", str(port)]
            with (home / "server.log").open("ab") as output:
                server = subprocess.Popen(
                    [sys.executable, *start],
                    cwd=home,  # Away from any .env or prefect.toml of the user's.
                    env=_environment(home) | {"PREFECT_API_URL": url, **settings},
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=detached,
                )
            stack.callback(_stop, server)
            _await_health(url, server, home)
        stack.enter_context(temporary_settings({PREFECT_API_URL: url}))
        yield url


def _environment(home: Path) -> dict[str, str]:
    given = {**os.environ, **get_current_settings().to_environment_variables(exclude_unset=True)}
    return {
        name: value
        for name, value in given.items()
        if not name.upper().startswith("PREFECT_") or _INHERITED.search(name.upper())
    } | {
        "PREFECT_HOME": str(home.absolute()),
        # Relative, as a path with ? or % in it is not itself in a URL.
        "PREFECT_SERVER_DATABASE_CONNECTION_URL": "sqlite+aiosqlite:///prefect.db",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home.absolute() / "ui"),
    }


def _await_health(url: str, server: subprocess.Popen[bytes], home: Path) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + _SECONDS_TO_START
    while server.poll() is None and time.monotonic() < deadline:
        try:
            with direct.open(f"{url}/health", timeout=2):
                return
        except OSError:
            time.sleep(0.1)
    raise CorpusStatsError(
        f"The Prefect server did not start. See {home / 'server.log'}. If its database is damaged "
        "or was made by a newer Prefect, delete that folder: it holds only the history of runs."
    )


def _stop(server: subprocess.Popen[bytes]) -> None:
    server.terminate()
    try:
        server.wait(timeout=15)
    except (subprocess.TimeoutExpired, KeyboardInterrupt):
        server.kill()
        server.wait()
