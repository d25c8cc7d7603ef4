"""Jobs on a real Dask cluster, on loopback."""

import os
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

import corpus_stats

from .serving import eventually


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers, as on three machines: each is a process in its own folder."""
    distributed = pytest.importorskip("distributed", reason="needs the dask extra")
    address = tmp_path / "scheduler.json"

    def launch(name, *command):
        (folder := tmp_path / name).mkdir()
        flags = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        env = {key: value for key, value in os.environ.items() if not key.startswith("PREFECT_")}
        process = subprocess.Popen(
            [sys.executable, "-m", "dask", *command, *flags, "--scheduler-file", address],
            cwd=folder,
            env=env | {"PREFECT_HOME": str(folder), "DASK_TEMPORARY_DIRECTORY": str(folder)},
        )
        stack.callback(process.wait)
        stack.callback(process.kill)

    with ExitStack() as stack:
        launch("scheduler", "scheduler", "--port", "0")
        for name in ("first", "second"):
            launch(name, "worker", "--nthreads", "1", "--no-nanny")
        eventually(address.exists)
        with distributed.Client(scheduler_file=str(address), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield client


@pytest.mark.slow
def test_dask_gives_the_same_tables_though_a_worker_is_killed(
    connected, cluster, cli, in_process, every_view
):
    study, tables = in_process
    assert len({os.fspath(Path.cwd()), *cluster.run(os.getcwd).values()}) == 3
    workers, killed = cluster.run(os.getpid), []

    def kill_a_busy_worker():
        eventually(lambda: list(Path().glob(".corpus-stats/cache/tokenise-*")))
        busy = eventually(lambda: [w for w, tasks in cluster.processing().items() if tasks])
        os.kill(workers[busy[0]], signal.SIGKILL)
        killed.append(busy[0])

    threading.Thread(target=kill_a_busy_worker, daemon=True).start()
    cli("run", os.path.relpath(study), "--dask", cluster.scheduler.address)
    assert killed
    assert every_view(corpus_stats.connect()) == tables
    assert not [*Path().glob("*/.corpus-stats"), *Path().glob("*/reports")]


@pytest.mark.slow
def test_a_workers_error_is_spelled_for_whoever_ran_the_job(connected, cluster, cli, save):
    path, address = save("left,right\nA b.,C d.\n", "c.csv"), cluster.scheduler.address
    assert "--premise-column" in cli("run", path, "--dask", address, code=2).err
    with pytest.raises(corpus_stats.CorpusStatsError, match="premise_column="):
        corpus_stats.run(path, dask=address)


def test_a_worker_refuses_another_version_or_a_workspace_that_it_cannot_see(tmp_path):
    from corpus_stats.flows.runner import _run_job, _Sealed

    sealed = _Sealed(None)
    with pytest.raises(corpus_stats.CorpusStatsError, match="cannot see the workspace"):
        _run_job.fn(sealed, tmp_path / "unmounted")
    sealed.version = "0.0.1"
    with pytest.raises(corpus_stats.CorpusStatsError, match=r"this run has 0\.0\.1"):
        _run_job.fn(sealed, tmp_path)
