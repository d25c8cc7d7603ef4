import json
import shutil
from pathlib import Path

import pytest

import corpus_stats
from corpus_stats.workspace import database

FIXTURE = Path(__file__).parent / "format-1"


@pytest.fixture
def old():
    """A workspace of format 1: the demo, run in full, with its gold labels joined as `oracle`."""
    shutil.copytree(FIXTURE, ".corpus-stats")
    return Path(".corpus-stats")


def test_a_workspace_of_format_1_opens_whole(old, cli, query, every_view, demo_rows):
    views = every_view(corpus_stats.connect())
    assert [row[4:7] for row in sorted(views["pairs"])] == demo_rows
    assert len(views["predictions"]) == 5 * 216
    assert query(
        "SELECT n_cue, n_both FROM cue_stats "
        "WHERE (subset, cue, label) = ('all', 'negation', 'contradiction')"
    ) == [{"n_cue": 20, "n_both": 9}]
    cli("export", "demo", "--subset", "hard", "--output", "hard.jsonl")
    cli("remove", "demo", "--model", "majority")
    cli("run")
    assert query("SELECT n_correct FROM model_scores WHERE model = 'oracle'") == [
        {"n_correct": 216}
    ]


@pytest.mark.parametrize(
    "command", [["list"], ["sql", "FROM pairs"], ["run", "--name", "x"], ["remove", "--old"]]
)
def test_a_newer_workspace_is_refused(old, cli, command):
    manifest = old / "corpora/demo.json"
    manifest.write_text(json.dumps({"format": 2}))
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
