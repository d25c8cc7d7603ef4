"""What release 0.1.0 wrote, in the folder of that name, must go on working. Never edit it."""

import json
import shutil
from pathlib import Path

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import corpus_stats

RELEASE = Path(__file__).parent / "0.1.0"
ROW_COUNTS = json.loads((RELEASE / "row_counts.json").read_text())


@pytest.fixture(autouse=True)
def _stored():
    shutil.copytree(RELEASE / "workspace", ".corpus-stats")


def test_its_workspace_answers_every_view_here_and_in_duckdbs_own_shell(cli, every_view, caplog):
    views = every_view(corpus_stats.connect())
    assert "Run it again" in caplog.text
    assert {name: len(rows) for name, rows in views.items() if name in ROW_COUNTS} == ROW_COUNTS
    assert views["findings"] == views["pair_groups"] == views["usable_information"] == []
    shell = duckdb.connect()
    shell.execute(cli("sql", "--setup-script").out)
    assert every_view(shell) == views


def test_its_workspace_takes_a_join(cli, query):
    Path("said.txt").write_text("neutral\n" * 31)
    cli("join", "mine", "said.txt", "--split", "test")
    right = "SELECT model, n_correct FROM model_scores WHERE model IN ('said', 'lazy')"
    neutral = (pl.read_csv(RELEASE / "study/test.csv")["label"] == "neutral").sum()
    assert [row["n_correct"] for row in query(right)] == [neutral, neutral]


def test_its_study_runs_and_gives_the_intervals_that_the_old_workspace_did(cli, query):
    intervals = (
        """SELECT * FROM cue_stats WHERE cue IN ('antonym', 'negation', 'purpose', 'new_number')""",
        "SELECT * FROM model_scores WHERE model IN ('lazy', 'joined')",
    )
    before = [query(sql) for sql in intervals]
    assert all(before)
    cli("run", RELEASE / "study/study.toml")
    assert [query(sql) for sql in intervals] == before


def test_its_saved_model_gives_the_same_answers(cli):
    pytest.importorskip("torch", reason="needs the models extra")
    files = RELEASE / "model", RELEASE / "study/test.csv"
    cli("predict", *files, "--vectors", RELEASE / "vectors.txt", "--output", "answers.csv")
    assert_frame_equal(
        pl.read_csv("answers.csv"), pl.read_csv(RELEASE / "answers.csv"), abs_tol=1e-5
    )
