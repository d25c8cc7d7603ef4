"""Runs that are killed, overlap, or fill the disk."""

import multiprocessing
import random
import signal
import threading
import time
from pathlib import Path

import polars as pl
import pytest

from corpus_stats.cli import main
from corpus_stats.workspace import catalogue, database, store

pytestmark = pytest.mark.slow

WORKSPACE = Path(".corpus-stats")
STUDY = '[[corpus]]\nname = "c"\nsources = "corpus.jsonl"\nquick = true\nshard_rows = 40\n'


@pytest.fixture
def fork():
    """Start a command with the libraries imported already, which is most of a short run."""
    context, started = multiprocessing.get_context("forkserver"), []
    context.set_forkserver_preload(
        "altair duckdb filelock jinja2 nltk polars pyarrow.parquet pydantic pytest typer".split()
    )

    def launch(*arguments):
        started.append(context.Process(target=main, args=(list(arguments),)))
        started[-1].start()
        return started[-1]

    yield launch
    for process in started:
        process.kill()
        process.join()


def sizes():
    """The number of pairs, by three views that different stages fill."""
    sql = """SELECT (SELECT count(*) FROM pairs), (SELECT max(rank) FROM overlap_ranking),
        (SELECT max(n) FROM label_shares)"""
    with database.connect(WORKSPACE.absolute(), views=catalogue.views_in(sql)) as connection:
        return connection.sql(sql).fetchall()[0]


def finished_jobs():
    return {
        path: path.stat().st_mtime_ns
        for path in WORKSPACE.glob("cache/*/stage.json")
        if not path.parent.name.startswith("tmp-")
    }


def wait_for_jobs(alive, n):
    def finished():
        return sum(not path.name.startswith("tmp-") for path in WORKSPACE.glob("cache/*"))

    while alive() and finished() < n:
        time.sleep(0.02)


def test_readers_see_a_whole_result_through_twenty_kills(cli, fork, corpus_file, random_rows):
    Path("study.toml").write_text(STUDY)
    corpus_file(random_rows(200))
    cli("run", "study.toml")
    new_jobs = len(finished_jobs()) - 2  # Those on labels and on the split are reused.
    seen, stop, rng = [], threading.Event(), random.Random(0)

    def keep_reading():
        while not stop.wait(1):
            try:
                seen.append(sizes())
            except Exception as error:
                seen.append(error)

    reader = threading.Thread(target=keep_reading)
    reader.start()
    try:
        killed = 0
        for attempt in range(1, 21):
            corpus_file(random_rows(200 + attempt, seed=attempt))
            process = fork("run", "study.toml")
            wait_for_jobs(process.is_alive, len(finished_jobs()) + rng.randint(1, new_jobs))
            time.sleep(rng.random() / 50)
            process.kill()
            process.join()
            killed += process.exitcode == -signal.SIGKILL
            seen.append(sizes())
        done = finished_jobs()
        cli("run", "study.toml")
    finally:
        stop.set()
        reader.join()
    assert killed >= 15
    assert [size for size in seen if size not in [(n, n, n) for n in range(200, 221)]] == []
    assert sizes() == (220, 220, 220)
    assert done.items() <= finished_jobs().items()
    assert Path("reports/c.html").read_text("utf-8").endswith("</html>")


def test_runs_at_once_on_a_new_workspace_all_succeed(fork, query):
    runs = [fork("run", "--quick", "--name", name) for name in ("a", "a", "b")]
    assert [run.join() or run.exitcode for run in runs] == [0, 0, 0]
    assert query("SELECT corpus, kept FROM ledger ORDER BY 1") == [
        {"corpus": "a", "kept": 216},
        {"corpus": "b", "kept": 216},
    ]
    assert Path("reports/index.html").read_text("utf-8").count("<a href=") == 2


def test_a_second_writer_waits_and_says_so_while_list_and_remove_stay_safe(cli, start, measured):
    measured("demo", quick=True, name="other")
    with store.writing(WORKSPACE, "demo"):
        waiting = start("run", "--quick")
        assert "Waiting for another run on 'demo'" in waiting.stdout.readline()
        assert "other" in cli("list").out
        cli("remove", "other")
        jobs = finished_jobs()
        assert "A run is going" in cli("remove", "--old").out
        assert finished_jobs() == jobs
    assert waiting.wait() == 0


def test_ctrl_c_stops_a_run_without_a_traceback(start, corpus_file, random_rows):
    Path("study.toml").write_text(STUDY)
    corpus_file(random_rows(8000))
    process = start(
        "run", "study.toml", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    wait_for_jobs(lambda: process.poll() is None, 10)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[0]
    assert process.returncode == 130
    assert store.names(WORKSPACE) == []


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("failing", ["0-00000", "features", "counts"])
def test_a_full_disk_is_a_clear_error_and_keeps_the_old_result(
    cli, measured, corpus_file, random_rows, monkeypatch, failing
):
    measured(corpus_file(random_rows(50)), quick=True)
    write = pl.DataFrame.write_parquet

    def write_or_fill(frame, path, **options):
        with Path("/dev/full" if Path(path).stem == failing else path).open("wb", 0) as file:
            write(frame, file, **options)

    monkeypatch.setattr(pl.DataFrame, "write_parquet", write_or_fill)
    error = cli("run", corpus_file(random_rows(60)), "--name", "c", "--quick", code=2).err
    assert "No space left" in error
    assert sizes() == (50, 50, 50)
    assert not list(WORKSPACE.glob("cache/tmp-*"))
