"""`schedule`, against a real Prefect server."""

import os
import re
import signal
from contextlib import chdir
from itertools import pairwise
from pathlib import Path

import pytest

from corpus_stats.workspace import store

from .serving import STUDY, ask, call, eventually, processes_in

pytestmark = pytest.mark.slow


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
