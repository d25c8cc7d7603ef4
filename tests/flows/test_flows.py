"""Commands and the scripts in flows/, run as flows on a real Prefect server."""

import runpy
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import corpus_stats

from .serving import ask, eventually

pytestmark = pytest.mark.slow


@pytest.fixture
def script(connected, root, monkeypatch):
    """Run one of the scripts in flows/."""

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(root / "flows" / name), run_name="__main__")

    return run


def subflows(url, name):
    """The subflows of a flow's latest run, in order: each one's name, id and tasks."""
    flows = {flow["id"]: flow["name"] for flow in ask(url, "flows")}
    named = {"name": {"any_": [name]}}
    parent = ask(url, "flow_runs", flows=named, sort="START_TIME_DESC", limit=1)[0]
    below = {"parent_flow_run_id": {"any_": [parent["id"]]}}
    found = []
    for run in ask(url, "flow_runs", flow_runs=below, sort="START_TIME_ASC"):
        tasks = ask(url, "task_runs", flow_runs={"id": {"any_": [run["id"]]}})
        found.append((flows[run["flow_id"]], run, [task["name"].split("-")[0] for task in tasks]))
    return found


def test_a_study_is_four_subflows_with_a_task_per_shard_and_the_same_tables(
    connected, cli, in_process, every_view, monkeypatch
):
    study, tables = in_process
    monkeypatch.setenv("POLARS_MAX_THREADS", "1")
    cli("run", study)
    assert every_view(corpus_stats.connect()) == tables
    eventually(lambda: "draw_report" in subflows(connected, "corpus-stats")[-1][2], seconds=60)
    names, runs, tasks = zip(*subflows(connected, "corpus-stats"), strict=True)
    assert names == ("ingest", "measure", "join", "report")
    assert "match_predictions" in tasks[0]
    assert [own.count("tokenise") for own in tasks] == [0, 2, 0, 0]
    assert tasks[2]
    assert {run["parameters"]["corpora"] for run in runs[1:]} == {"<Corpora>"}
    latest = ask(connected, "artifacts", sort="CREATED_DESC", limit=1)[0]
    assert "pairs with a negation" in latest["data"]
    assert latest["flow_run_id"] == runs[3]["id"]


def test_steps_change_nothing_until_the_report_and_notice_a_newer_result(connected):
    from corpus_stats.flows import ingest, join, report

    demo = ingest(quick=True, top=5)
    assert corpus_stats.list() == []
    with pytest.raises(corpus_stats.CorpusStatsError, match="after its report"):
        join(demo, "m.txt", "m")
    corpus_stats.audit(quick=True, top=7)  # No lock is held between steps.
    with pytest.raises(corpus_stats.CorpusStatsError, match="Ingest it again"):
        report(demo)
    assert "top_7" in corpus_stats.open("demo").sql("FROM cue_stats")["subset"]


def test_a_flow_that_audits_can_be_retried(connected):
    from corpus_stats.flows import flow

    results = []

    @flow(retries=1)
    def flaky():
        results.append(corpus_stats.audit(quick=True))
        assert len(results) == 2

    flaky()
    assert "Unchanged" in results[1].summary[0]


def test_the_snli_study_script_takes_the_four_steps(
    connected, script, query, corpus_file, demo_rows
):
    Path("m.txt").write_text("\n".join(row[2] for row in demo_rows[:30]))
    script("snli_study.py", corpus_file(demo_rows[:30]), "--predictions", "m=m.txt")
    assert query("SELECT corpus, accuracy FROM model_scores WHERE model = 'm'") == [
        {"corpus": "snli", "accuracy": 1}
    ]
    steps = [name for name, *_ in subflows(connected, "snli-study")]
    assert steps == ["ingest", "measure", "report", "join"]


def test_the_nightly_script_fails_on_its_gate(script):
    with pytest.raises(corpus_stats.CorpusStatsError, match=r"max_hypothesis_only_gain is 0\.1"):
        script("nightly_audit.py", "demo")


def test_the_experiments_script_trains_and_predicts_in_tasks(connected, script, query):
    pytest.importorskip("torch", reason="needs the models extra")
    Path("glove.txt").write_text("the 1 -1 1 -1")
    script("experiments.py", "demo", "--only", "diagnose", "--vectors", "glove.txt", "--epochs", 1)
    training = {"name": {"like_": "train_network"}}
    eventually(lambda: len(ask(connected, "task_runs", task_runs=training)) >= 2, seconds=60)
    rows = query("SELECT accuracy FROM model_scores WHERE model = 'BOW, seed 0'")
    assert len(rows) == 3
    assert all(row["accuracy"] <= 0.5 for row in rows)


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
