"""Against a real Prefect server, and a real Dask cluster, both on loopback.

A server is slow to start, so these tests are in one file and share the one that `schedule` starts.
"""

import json
import os
import re
import runpy
import signal
import sqlite3
import subprocess
import sys
import threading
import time
import urllib.request
from contextlib import ExitStack, chdir, closing, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path

import pytest

import corpus_stats
from corpus_stats.workspace import store

STUDY = '[[corpus]]\nname = "c"\nsources = "corpus.jsonl"\nshard_rows = 110\n'


def eventually(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.3)
    return result


def call(url, body=None):
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"})
    with urllib.request.urlopen(request) as response:
        return json.load(response)


def ask(url, what, **body):
    return call(f"{url}/{what}/filter", body)


def processes_in(folder):
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        try:
            if link.readlink().is_relative_to(folder) and int(link.parent.name) != os.getpid():
                found.append(link.parent.name)
        except OSError:
            continue
    return found


class Scheduled:
    """`schedule` as a user starts it, who has a Prefect database of their own."""

    def __init__(self, folder):
        self.folder, self.log, self.theirs = folder, folder / "log.txt", folder / "theirs.db"
        (folder / "study.toml").write_text(STUDY + "quick = true\n")
        (folder / "corpus.jsonl").write_text('{"premise": "a", "hypothesis": "b", "label": "c"}')

    def start(self):
        command = ["-m", "corpus_stats", "schedule", "study.toml", "--cron", "0 0 29 2 *"]
        env = {
            "PREFECT_RUNNER_POLL_FREQUENCY": "2",
            "PREFECT_SERVER_DATABASE_CONNECTION_URL": f"sqlite+aiosqlite:///{self.theirs}",
        }
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, *command],
                cwd=self.folder,
                env=os.environ | env,
                stdout=log,
                stderr=log,
            )
        serving = r"Serving \S+ on (\S+)\. "
        found = eventually(lambda: re.search(serving, self.log.read_text()) or self.process.poll())
        assert self.process.poll() is None, self.log.read_text()
        self.url = found[1]

    def cut_the_power(self):
        while found := processes_in(self.folder):
            for pid in found:
                with suppress(ProcessLookupError):
                    os.kill(int(pid), signal.SIGKILL)
        self.process.wait()


@pytest.fixture(scope="module")
def scheduled(tmp_path_factory):
    schedule = Scheduled(tmp_path_factory.mktemp("scheduled"))
    try:
        schedule.start()
        yield schedule
    finally:
        schedule.process.terminate()
        schedule.process.wait()
    eventually(lambda: not processes_in(schedule.folder), seconds=20)


@pytest.fixture
def connected(scheduled, monkeypatch):
    """The shared server's address, as PREFECT_API_URL for this process."""
    from corpus_stats.flows import backends  # isort: skip
    from prefect.settings import PREFECT_API_URL, temporary_settings

    monkeypatch.setenv("PREFECT_API_URL", scheduled.url)
    with temporary_settings({PREFECT_API_URL: scheduled.url}):
        yield scheduled.url
        backends._flush()


@pytest.fixture
def script(connected, root, monkeypatch):
    """Run one of the scripts in flows/."""

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(root / "flows" / name), run_name="__main__")

    return run


def test_schedule_starts_a_server_of_its_own_and_says_where_and_when(scheduled, cli, monkeypatch):
    said = scheduled.log.read_text()
    assert re.search(r"Prefect's UI: http://127\.0\.0\.1:\d+\n", said)
    assert said.count("-02-29 00:00:00") == 3
    assert not scheduled.theirs.exists()
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    with chdir(scheduled.folder):
        twice = cli("schedule", "study.toml", "--every", 60, code=2)
    assert "being scheduled already" in twice.err


def test_scheduled_runs_fire_pick_up_edits_and_survive_bad_input(
    scheduled, start, query, corpus_file, demo_rows, tmp_path
):
    Path("nightly.toml").write_text(STUDY + "quick = true\n")
    corpus_file(demo_rows[:60])
    env = {"PREFECT_API_URL": scheduled.url, "PREFECT_RUNNER_POLL_FREQUENCY": "1"}
    process = start(
        *("schedule", "nightly.toml", "--every", 4),
        env=env,
        stdout=Path("log.txt").open("w"),  # noqa: SIM115
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )

    def runs(*states):
        named = {"name": {"like_": "nightly-"}}
        return ask(
            scheduled.url,
            "flow_runs",
            deployments=named,
            flow_runs={"state": {"name": {"any_": states}}},
        )

    def replace_corpus(text):
        Path("draft").write_text(text)
        Path("draft").replace("corpus.jsonl")

    eventually(lambda: runs("Unchanged"))
    assert query("SELECT kept FROM ledger") == [{"kept": 60}]
    replace_corpus(corpus_file(demo_rows, "more.jsonl").read_text())
    eventually(lambda: len(runs("Completed")) == 2)
    assert query("SELECT kept FROM ledger") == [{"kept": 216}]
    report = Path("reports/c.html").read_text("utf-8")
    assert "What moved since" in report
    replace_corpus('{"premise": "cut sho')
    failed = eventually(lambda: runs("Failed"))[0]
    assert "corpus.jsonl" in failed["state"]["message"]
    assert Path("reports/c.html").read_text("utf-8") == report
    spans = sorted(
        (run["start_time"], run["end_time"]) for run in runs("Completed", "Unchanged", "Failed")
    )
    assert all(earlier[1] <= later[0] for earlier, later in pairwise(spans))
    os.killpg(process.pid, signal.SIGINT)
    process.wait(timeout=120)
    eventually(lambda: not processes_in(tmp_path), seconds=60)


@pytest.mark.slow
def test_a_schedule_goes_on_after_a_power_cut_and_recovers_only_its_own_runs(scheduled):
    def api(path, body=None):
        return call(f"{scheduled.url}/{path}", body)

    def fall_due():
        return api(f"deployments/{ours['id']}/create_flow_run", {"state": {"type": "SCHEDULED"}})

    def state(run):
        return api(f"flow_runs/{run['id']}")["state"]["name"]

    named = {"name": {"like_": "study-"}}
    (ours,) = eventually(lambda: ask(scheduled.url, "deployments", deployments=named))
    flow = api("flows/", {"name": "theirs"})
    theirs = api("flow_runs/", {"flow_id": flow["id"], "state": {"type": "RUNNING"}})
    api("v2/concurrency_limits/", {"name": "theirs", "limit": 2, "active_slots": 1})
    with store.writing(scheduled.folder / ".corpus-stats", "c"):  # Keeps the run waiting.
        cut = fall_due()
        eventually(lambda: state(cut) == "Running")
        scheduled.cut_the_power()
    scheduled.start()
    assert (state(cut), state(theirs)) == ("Crashed", "Running")
    assert api("v2/concurrency_limits/theirs")["active_slots"] == 1
    later = fall_due()
    eventually(
        lambda: state(later) not in ("Scheduled", "Late", "Pending", "Submitting", "Running")
    )
    assert state(later) == "Completed"


@pytest.fixture(scope="module")
def in_process(tmp_path_factory, demo_rows, every_view):
    """A study with a model, and its tables when it is run with no Prefect."""
    from corpus_stats.pipeline.study_run import run_study
    from corpus_stats.settings.study import Study, load
    from corpus_stats.workspace.runner import Runner

    folder = tmp_path_factory.mktemp("study")
    records = (dict(zip(("premise", "hypothesis", "label"), r, strict=True)) for r in demo_rows)
    (folder / "corpus.jsonl").write_text("\n".join(map(json.dumps, records)))
    (folder / "m.txt").write_text("\n".join(row[2] for row in reversed(demo_rows)))
    study = folder / "study.toml"
    study.write_text(STUDY + '[[corpus.model]]\nname = "m"\nfile = "m.txt"\n')
    run_study(load(Study, study), Runner(folder / "plain"), folder / "reports")
    return study, every_view(corpus_stats.connect(folder / "plain"))


def test_a_flow_gives_the_same_tables_with_a_task_per_shard(
    connected, cli, in_process, every_view, monkeypatch
):
    study, tables = in_process
    monkeypatch.setenv("POLARS_MAX_THREADS", "1")
    cli("run", study)
    assert every_view(corpus_stats.connect()) == tables
    latest = ask(connected, "artifacts", sort="CREATED_DESC", limit=1)[0]
    assert "pairs with a negation" in latest["data"]
    own = {
        "flow_runs": {"id": {"any_": [latest["flow_run_id"]]}},
        "task_runs": {"name": {"like_": "tokenise"}},
    }
    eventually(lambda: len(ask(connected, "task_runs", **own)) == 2, seconds=60)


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


def test_a_worker_refuses_another_version_or_a_workspace_that_it_cannot_see(tmp_path):
    from corpus_stats.flows.runner import _run_job, _Sealed

    sealed = _Sealed(None)
    with pytest.raises(corpus_stats.CorpusStatsError, match="cannot see the workspace"):
        _run_job.fn(sealed, tmp_path / "unmounted")
    sealed.version = "0.0.1"
    with pytest.raises(corpus_stats.CorpusStatsError, match=r"this run has 0\.0\.1"):
        _run_job.fn(sealed, tmp_path)


@pytest.mark.slow
def test_the_snli_study_script_joins_a_model(script, query, corpus_file, demo_rows):
    Path("m.txt").write_text("\n".join(row[2] for row in demo_rows[:30]))
    script("snli_study.py", corpus_file(demo_rows[:30]), "--predictions", "m=m.txt")
    assert query("SELECT corpus, accuracy FROM model_scores WHERE model = 'm'") == [
        {"corpus": "snli", "accuracy": 1}
    ]


def test_the_nightly_script_fails_on_its_gate(script):
    with pytest.raises(corpus_stats.CorpusStatsError, match=r"max_hypothesis_only_gain is 0\.1"):
        script("nightly_audit.py", "demo")


@pytest.mark.slow
def test_the_experiments_script_trains_and_predicts_in_tasks(connected, script, query):
    pytest.importorskip("torch", reason="needs the models extra")
    Path("glove.txt").write_text("the 1 -1 1 -1")
    script("experiments.py", "demo", "--only", "diagnose", "--vectors", "glove.txt", "--epochs", 1)
    training = {"name": {"like_": "train_network"}}
    eventually(lambda: len(ask(connected, "task_runs", task_runs=training)) >= 2, seconds=60)
    rows = query("SELECT accuracy FROM model_scores WHERE model = 'BOW, seed 0'")
    assert len(rows) == 3
    assert all(row["accuracy"] <= 0.5 for row in rows)


@pytest.mark.slow
def test_a_temporary_server_gives_the_same_experiment_and_leaves_the_users_database(
    scheduled, cli, tmp_path
):
    import corpus_stats.flows  # noqa: F401  # isort: skip
    from prefect import settings

    (theirs := tmp_path / "home" / "prefect.db").parent.mkdir()
    theirs.write_text("of another version of Prefect")
    # Starting from the shared server's database saves its migrations.
    (home := Path("other?/prefect") / f"temporary-{version('prefect')}").mkdir(parents=True)
    (migrated,) = scheduled.folder.glob(".corpus-stats/prefect/*/prefect.db")
    with closing(sqlite3.connect(migrated)) as database:
        database.execute("VACUUM INTO ?", [str(home / "prefect.db")])
    cli("train", "lexical", "demo", "--output", "mine")
    command = "experiment", "diagnose", "--model", "mine"
    with settings.temporary_settings({settings.PREFECT_HOME: theirs.parent}):
        as_flow = cli(*command, "--prefect", "--workspace", "other?")
    assert "temporary Prefect server" in as_flow.err
    assert as_flow.out == cli(*command).out
    assert list(theirs.parent.glob("prefect.db*")) == [theirs]
    assert theirs.read_text() == "of another version of Prefect"
    assert not processes_in(tmp_path / "other?")


def test_a_server_that_cannot_start_is_not_started_again(tmp_path, monkeypatch):
    from corpus_stats.flows.server import own_server

    (tmp_path / "python").write_text("#!/bin/sh\necho started\nexit 3\n")  # As uvicorn does.
    (tmp_path / "python").chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    refused = pytest.raises(corpus_stats.CorpusStatsError, match="newer Prefect")
    with refused, own_server(tmp_path, {}, detached=False):
        pass
    assert (tmp_path / "server.log").read_text() == "started\n"


def test_a_download_is_retried_and_bad_input_is_not(connected, cli, tmp_path, monkeypatch):
    from corpus_stats.flows import runner

    asked, attempts = [], []

    class Unavailable(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(503)

    def counted(function):
        return lambda *arguments: attempts.append(arguments) or function(*arguments)

    monkeypatch.setattr(runner._download, "retry_delay_seconds", 0)
    monkeypatch.setattr(runner, "located", counted(runner.located))
    monkeypatch.setattr(runner.Job, "run", counted(runner.Job.run))
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    with HTTPServer(("127.0.0.1", 0), Unavailable) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("CORPUS_STATS_SNLI_URL", f"http://127.0.0.1:{server.server_port}/s.zip")
        assert "answered 503" in cli("run", "snli", code=2).err
        assert len(asked) == len(attempts) == 4
        (tmp_path / "home").rename("elsewhere")
        (tmp_path / "home").touch()  # Nothing can be saved in it now.
        assert "Cannot save SNLI" in cli("run", "snli", code=2).err
        assert len(attempts) == 5
        server.shutdown()
    Path("bad.jsonl").write_text('{"premise": "cut sho')
    assert "Traceback" not in cli("run", "bad.jsonl", code=2).err
    assert len(attempts) == 6


def test_importing_the_flows_turns_telemetry_off():
    code = (
        "import corpus_stats.flows, os, prefect.settings as s;"
        "print(os.environ['DO_NOT_TRACK'], s.get_current_settings().server.analytics_enabled)"
    )
    env = {
        key: value
        for key, value in os.environ.items()
        if "TRACK" not in key and "ANALYTICS" not in key
    }
    assert subprocess.check_output([sys.executable, "-c", code], env=env, text=True).split() == [
        "1",
        "False",
    ]
