"""The Prefect server that corpus-stats starts for itself, and Prefect's settings."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest

import corpus_stats

from .serving import processes_in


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
