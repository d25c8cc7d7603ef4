import json
from pathlib import Path

import pytest

import corpus_stats
from corpus_stats.workspace import database


@pytest.mark.parametrize(
    "command", [["list"], ["sql", "FROM pairs"], ["run", "--name", "x"], ["remove", "--old"]]
)
def test_a_newer_workspace_is_refused(measured, cli, command):
    measured("demo", name="demo", quick=True)
    old = Path(".corpus-stats")
    manifest = old / "corpora/demo.json"
    manifest.write_text(json.dumps({"format": 3}))
    assert "Upgrade corpus-stats" in cli(*command, code=2).err
    assert list(old.glob("cache/*/*.parquet"))


def test_remove_frees_only_what_nothing_uses(cli, query, measured, corpus_file, random_rows):
    measured("demo", quick=True, name="kept")
    cli("run", corpus_file(random_rows(50)), "--name", "gone", "--quick")
    cli("remove", "gone")
    cli("remove", "--old")
    assert query("SELECT DISTINCT corpus FROM pairs") == [{"corpus": "kept"}]
    assert "gone" not in Path("reports/index.html").read_text("utf-8")
    assert len(list(Path(".corpus-stats").glob("cache/read-*"))) == 1
    assert measured("demo", quick=True, name="kept").computed == {}


def test_a_connection_keeps_the_result_that_it_opened(measured, corpus_file, random_rows):
    measured(corpus_file(random_rows(50)), quick=True)
    connection = corpus_stats.connect()
    measured(corpus_file(random_rows(70)), quick=True)
    assert connection.sql("SELECT count(*) FROM pairs").fetchall() == [(50,)]


def test_sql_and_python_share_their_thresholds():
    from corpus_stats.schema import ALPHA, FEW_PAIRS

    found = database.connect(Path("none"), views=[]).sql("SELECT alpha(), few_pairs()")
    assert found.fetchall() == [(ALPHA, FEW_PAIRS)]


def test_a_clean_up_leaves_the_users_own_folders(cli, measured):
    measured("demo", quick=True)
    Path(".corpus-stats/cache/my-embeddings").mkdir()
    cli("remove", "--old")
    assert Path(".corpus-stats/cache/my-embeddings").is_dir()
