"""One fault in a workspace, or around it, spoils nothing else."""

import gc
import json
import subprocess
import sys
from pathlib import Path

import pytest

import corpus_stats

CORPORA = "SELECT DISTINCT corpus FROM pairs"


@pytest.fixture
def two(measured, corpus_file, random_rows):
    for seed, name in enumerate("ab"):
        measured(corpus_file(random_rows(20, seed), f"{name}.jsonl"), name=name, quick=True)


def readings():
    return len(list(Path(".corpus-stats").glob("cache/read-*")))


def test_a_damaged_manifest_stops_nothing_else(two, cli):
    manifest = Path(".corpus-stats/corpora/a.json")
    whole = manifest.read_bytes()
    (earlier := Path(".corpus-stats/history/a/earlier.json")).parent.mkdir(parents=True)
    earlier.write_text("{")
    manifest.write_bytes(whole[:-1])
    cli("remove", "b", "--old")
    assert readings() == 2  # It could be mended by hand.
    for damage in (whole[:200], b"", b"[]", b"\xff\xfe\x00", b'{"format": 1}', b'{"format": null}'):
        manifest.write_bytes(damage)
        listed, found = cli("list"), cli("sql", CORPORA, "--format", "json")
        assert listed.out.startswith("b (")
        assert json.loads(found.out) == [{"corpus": "b"}]
        assert all("'a' is left out" in result.err for result in (listed, found))
    cli("sql", "SELECT 1", "--output", "a.jsonl", code=2)
    cli("remove", "--old")
    cli("remove", "a")
    assert not cli("list").err


def test_an_open_connection_outlives_the_removal_of_its_corpus(two, cli):
    connection = corpus_stats.connect()
    cli("remove", "a")
    assert "open connection" in cli("remove", "--old").err
    assert connection.sql("SELECT count(premise) FROM pairs").fetchall() == [(40,)]
    del connection
    gc.collect()
    cli("remove", "--old")
    assert readings() == 1


def test_the_claim_of_a_connection_that_died_lapses(two, cli):
    (claim := Path(".corpus-stats/readers/dead.txt")).parent.mkdir(exist_ok=True)
    claim.write_text(Path(".corpus-stats/corpora/a.json").read_text())
    cli("remove", "a")
    cli("remove", "--old")
    assert readings() == 1


def test_a_comparison_goes_with_either_of_its_corpora(two, cli, measured):
    measured("a.jsonl", name="a-2", quick=True)
    cli("compare", "b", "a", "--name", "goes")
    cli("compare", "b", "a-2", "--name", "stays")
    assert "goes.html" in cli("remove", "a").out
    assert sorted(path.stem for path in Path("reports").iterdir()) == ["index", "stays"]
    assert "goes.html" not in Path("reports/index.html").read_text("utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("flags", [[], ["--output", "out.parquet"]])
def test_a_full_disk_is_not_called_bad_sql(flags):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    Path("out.parquet").write_text("old")
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-B", "-m", "corpus_stats", "sql", "FROM range(9999)", *flags]
        done = subprocess.run(
            command, stdout=full, stderr=subprocess.PIPE, text=True, preexec_fn=small_disk
        )
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith("error: Cannot")
    assert Path("out.parquet").read_text() == "old"


@pytest.mark.skipif(sys.platform == "win32", reason="these are not names there")
def test_a_workspace_may_have_a_backslash_and_brackets_in_its_name(cli, query):
    cli("run", "--quick", "--workspace", "w[1]\\x")
    assert query("SELECT kept FROM ledger", "--workspace", "w[1]\\x") == [{"kept": 216}]
