"""Against a real Prefect server, and a real Dask scheduler, both on loopback."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
import urllib.request
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import pytest

import corpus_stats
from corpus_stats.workspace import store

STUDY = '[[corpus]]\nname = "c"\nsources = "corpus.jsonl"\nshard_rows = 110\n'


def eventually(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.5)
    return result


def ask(url, what, **body):
    request = urllib.request.Request(
        f"{url}/{what}/filter", json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    with urllib.request.urlopen(request) as response:
        return json.load(response)


def processes_in(folder):
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        try:
            if link.readlink() == folder and int(link.parent.name) != os.getpid():
                found.append(link.parent.name)
        except OSError:
            continue
    return found


@pytest.fixture(scope="module")
def scheduled(tmp_path_factory):
    """`schedule` as a user starts it. The other tests borrow its server."""
    folder = tmp_path_factory.mktemp("scheduled")
    (folder / "study.toml").write_text(STUDY + "quick = true\n")
    (folder / "corpus.jsonl").write_text("")
    log = folder / "log.txt"
    process = subprocess.Popen(
        [sys.executable, "-m", "corpus_stats", "schedule", "study.toml", "--cron", "0 0 1 1 *"],
        cwd=folder,
        env=os.environ | {"PREFECT_RUNNER_POLL_FREQUENCY": "1"},
        stdout=log.open("w"),
        stderr=subprocess.STDOUT,
    )
    try:
        found = eventually(
            lambda: re.search(r"Serving \S+ on (\S+)\. ", log.read_text()) or process.poll()
        )
        assert process.poll() is None, log.read_text()
        yield SimpleNamespace(url=found[1], log=log, folder=folder)
    finally:
        process.terminate()
        process.wait()
    eventually(lambda: not processes_in(folder), seconds=20)


def test_schedule_starts_a_server_on_loopback_and_prints_its_address(scheduled, start):
    assert re.search(r"Prefect's UI: http://127\.0\.0\.1:\d+\n", scheduled.log.read_text())
    twice = start("schedule", "study.toml", "--every", 60, cwd=scheduled.folder)
    assert "being scheduled already" in twice.communicate()[0]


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


@pytest.mark.skipif("CI" not in os.environ, reason="starts two more servers: set CI")
def test_a_schedule_goes_on_after_a_power_cut_during_a_run(start, corpus_file, demo_rows, tmp_path):
    Path("study.toml").write_text(STUDY + "quick = true\n")
    corpus_file(demo_rows)
    log = Path("log.txt")

    def schedule():
        env = {"PREFECT_RUNNER_POLL_FREQUENCY": "1"}
        start("schedule", "study.toml", "--every", 5, env=env, stdout=log.open("w"))
        return eventually(lambda: re.search(r"Serving \S+ on (\S+)\. ", log.read_text()))[1]

    def runs(url, state):
        return ask(url, "flow_runs", flow_runs={"state": {"name": {"any_": [state]}}})

    def power_cut():
        for pid in processes_in(tmp_path):
            with suppress(ProcessLookupError):
                os.kill(int(pid), signal.SIGKILL)

    try:
        with store.writing(tmp_path / ".corpus-stats", "c"):  # Keeps the first run waiting.
            first = schedule()
            (cut,) = eventually(lambda: runs(first, "Running"))
            power_cut()
        second = schedule()
        eventually(lambda: runs(second, "Completed"), seconds=120)
        assert cut["id"] in [run["id"] for run in runs(second, "Crashed")]
    finally:
        power_cut()


@pytest.fixture
def in_process(cli, corpus_file, demo_rows, every_view):
    """The tables of a study with a model, run with no Prefect."""
    corpus_file(demo_rows)
    Path("m.txt").write_text("\n".join(row[2] for row in reversed(demo_rows)))
    Path("study.toml").write_text(STUDY + '[[corpus.model]]\nname = "m"\nfile = "m.txt"\n')
    cli("run", "study.toml", "--workspace", "plain")
    return every_view(corpus_stats.connect("plain"))


def test_a_flow_gives_the_same_tables_with_a_task_per_shard(
    scheduled, start, in_process, every_view
):
    run = start(
        "run", "study.toml", env={"PREFECT_API_URL": scheduled.url, "POLARS_MAX_THREADS": "1"}
    )
    said = run.communicate()[0]
    assert run.returncode == 0, said
    assert every_view(corpus_stats.connect()) == in_process
    latest = ask(scheduled.url, "artifacts", sort="CREATED_DESC", limit=1)[0]
    assert "pairs with a negation" in latest["data"]
    own = {
        "flow_runs": {"id": {"any_": [latest["flow_run_id"]]}},
        "task_runs": {"name": {"like_": "tokenise"}},
    }
    eventually(lambda: len(ask(scheduled.url, "task_runs", **own)) == 2, seconds=60)


def test_dask_gives_the_same_tables_though_a_worker_is_killed(
    scheduled, start, in_process, every_view
):
    distributed = pytest.importorskip("distributed", reason="needs the dask extra")
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        distributed.LocalCluster(n_workers=2, **settings) as cluster,
        cluster.get_client() as client,
    ):
        workers = client.run(os.getpid)
        run = start(
            "run",
            "study.toml",
            "--dask",
            cluster.scheduler_address,
            env={"PREFECT_API_URL": scheduled.url},
        )
        eventually(
            lambda: list(Path().glob(".corpus-stats/cache/tokenise-*")) or run.poll() is not None
        )
        busy = eventually(
            lambda: (
                [w for w, tasks in client.processing().items() if tasks] or run.poll() is not None
            )
        )
        os.kill(workers[busy[0]], signal.SIGKILL)
        said = run.communicate()[0]
    assert run.returncode == 0, said
    assert every_view(corpus_stats.connect()) == in_process


def test_the_snli_study_script_joins_a_model(scheduled, root, query, corpus_file, demo_rows):
    Path("m.txt").write_text("\n".join(row[2] for row in demo_rows))
    command = [
        sys.executable,
        root / "flows/snli_study.py",
        corpus_file(demo_rows),
        "--predictions",
        "m=m.txt",
    ]
    subprocess.run(command, env=os.environ | {"PREFECT_API_URL": scheduled.url}, check=True)
    assert query("SELECT corpus, accuracy FROM model_scores WHERE model = 'm'") == [
        {"corpus": "snli", "accuracy": 1}
    ]


def test_the_nightly_script_fails_on_its_gate(scheduled, root):
    command = [sys.executable, root / "flows/nightly_audit.py", "demo"]
    run = subprocess.run(
        command, env=os.environ | {"PREFECT_API_URL": scheduled.url}, capture_output=True, text=True
    )
    assert run.returncode == 1
    assert "max_hypothesis_only_gain is 0.1" in run.stderr


def test_a_download_is_retried_and_bad_input_is_not(scheduled, start, tmp_path):
    asked = []

    class Unavailable(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(503)

    with HTTPServer(("127.0.0.1", 0), Unavailable) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        env = {
            "PREFECT_API_URL": scheduled.url,
            "CORPUS_STATS_SNLI_URL": f"http://127.0.0.1:{server.server_port}/snli.zip",
            "HOME": str(tmp_path),
            "XDG_CACHE_HOME": str(tmp_path),
        }
        download = start("run", "snli", env=env)
        eventually(lambda: len(asked) >= 2)
        download.kill()
        server.shutdown()
    Path("bad.jsonl").write_text('{"premise": "cut sho')
    run = start("run", "bad.jsonl", env=env)
    said = run.communicate()[0]
    assert run.returncode == 2
    assert "Traceback" not in said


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
