"""What `--output` may replace, and how it writes."""

import csv
import json
import os
import stat
import threading
from contextlib import suppress
from pathlib import Path

import pytest

from corpus_stats.workspace.cache import Job

ROWS = [(f"premise {i}", f"hypothesis {i}", ("yes", "no")[i % 2]) for i in range(6)]
WRITERS = [("sql", "SELECT 1 AS one"), ("export", "c")]


@pytest.fixture
def project(measured, corpus_file):
    """The corpus `c` with the model `m`, and the corpus `other`."""
    Path("m.csv").write_text("prediction\n" + "yes\n" * 6)
    measured(corpus_file(ROWS), quick=True, model=[{"name": "m", "file": "m.csv"}])
    measured(corpus_file(ROWS[:4], "other.jsonl"), quick=True, name="other")


def test_no_file_that_was_read_is_replaced(project, cli):
    Path("link.jsonl").symlink_to("other.jsonl")
    refused = {
        "corpus.jsonl": "a source of the corpus 'c'",
        "other.jsonl": "a source of the corpus 'other'",
        "link.jsonl": "a source of the corpus 'other'",
        "m.csv": "the predictions file of 'm'",
        ".corpus-stats/corpora/c.json": "the workspace's own",
    }
    for name, reason in refused.items():
        before = Path(name).read_bytes()
        for command in WRITERS:
            assert reason in cli(*command, "--output", name, code=2).err
        assert Path(name).read_bytes() == before
    Path("m.csv").write_text("edited since it was joined")
    assert "'m'" in cli("export", "c", "--output", "m.csv", code=2).err
    Path("q.sql").write_text("SELECT 1")
    assert "one of the inputs" in cli("sql", "--file", "q.sql", "--output", "q.sql", code=2).err


def test_a_script_that_exports_and_then_reads_works_twice(project, cli, measured):
    for n in (2, 4):
        cli("export", "c", "--subset", f"pair < {n}", "--output", "part.csv")
        query = f"SELECT 'no' AS prediction FROM range({n})"
        cli("sql", query, "--output", "p.csv")
        sql = measured("part.csv", name="p", quick=True, model=[{"name": "m", "file": "p.csv"}])
        assert sql("SELECT n, n_correct FROM model_scores") == [(n, n // 2)]
    Path("p.csv").write_text("prediction\nyes\nno\nyes\nno\n")
    measured("part.csv", name="p", quick=True, model=[{"name": "m", "file": "p.csv"}])
    assert "has been edited" in cli("sql", query, "--output", "p.csv", code=2).err


def test_a_faithful_export_does_not_make_its_source_ours(cli, measured):
    measured("demo", quick=True)
    cli("export", "c", "--output", "first.jsonl")
    Path("mine.jsonl").write_bytes(Path("first.jsonl").read_bytes())
    measured("mine.jsonl", quick=True)
    cli("export", "c", "--output", "first.jsonl")
    assert "is a source" in cli("export", "c", "--output", "mine.jsonl", code=2).err


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_output_goes_through_links_and_pipes_and_keeps_the_mode(cli, suffix):
    plain, real, link, pipe = (Path(f"{name}.{suffix}") for name in ("a", "b", "c", "d"))
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    os.mkfifo(pipe)
    heard = []
    listener = threading.Thread(target=lambda: heard.append(pipe.read_bytes()), daemon=True)
    listener.start()
    for path in (plain, link, pipe):
        cli("sql", "SELECT 1 AS one", "--output", path)
    listener.join(10)
    assert link.is_symlink()
    assert pipe.is_fifo()
    assert [real.read_bytes(), *heard] == [plain.read_bytes()] * 2
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


@pytest.mark.skipif(not Path("/dev/fd").exists(), reason="needs /dev/fd")
def test_output_to_an_open_file_adds_to_it(cli):
    Path("log.txt").write_text("earlier\n")
    with Path("log.txt").open("a") as log:
        cli("sql", "SELECT 1 AS one", "--format", "csv", "--output", f"/dev/fd/{log.fileno()}")
    assert Path("log.txt").read_text().split() == ["earlier", "one", "1"]


def test_columns_named_like_patterns_are_exported(cli, measured, corpus_file):
    odd = {"^a.*$": "x", "*": ["y"], "^b$": None, "ab": "z"}
    rows = [dict(premise=p, hypothesis=h, label=label, **odd) for p, h, label in ROWS]
    measured(corpus_file(rows), quick=True)
    for suffix in ("jsonl", "csv", "tsv", "xlsx", "parquet"):
        cli("export", "c", "--output", f"out.{suffix}")
    assert list(map(json.loads, Path("out.jsonl").read_text().splitlines())) == rows
    first = next(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert [first[name] for name in odd] == ["x", '["y"]', "", "z"]


def test_a_predictions_file_that_is_swapped_during_a_join_spoils_no_later_one(
    project, cli, query, monkeypatch
):
    right = "prediction\n" + "yes\nno\n" * 3
    Path("p.csv").write_text(right)
    Path("wrong.csv").write_text("prediction\n" + "no\nyes\n" * 3)
    run = Job.run

    def swap_and_run(job, workspace):
        with suppress(FileNotFoundError):
            Path("wrong.csv").replace("p.csv")
        return run(job, workspace)

    monkeypatch.setattr(Job, "run", swap_and_run)
    assert "changed while" in cli("join", "c", "p.csv", "--model", "p", code=2).err
    Path("p.csv").write_text(right)
    cli("join", "c", "p.csv", "--model", "p")
    assert query("SELECT n_correct FROM model_scores WHERE model = 'p'") == [{"n_correct": 6}]


def test_predict_does_not_replace_its_input(cli, corpus_file, save):
    save("def answer(premises, _):\n    return ['entailment'] * len(premises)\n", "always.py")
    data = corpus_file(ROWS, "in/data.jsonl")
    before, predict = data.read_bytes(), ("predict", "always:answer", "--input")
    Path("out").mkdir()
    Path("out/predictions.txt").symlink_to(data)
    for source, output in ((data, "out"), ("in", "out"), (data, data)):
        cli(*predict, source, "--output", output, code=2)
        assert data.read_bytes() == before
    # Its own earlier output is no input, although it lies in the same folder.
    for _ in range(2):
        cli(*predict, "in", "--output", "in")
    assert Path("in/predictions.txt").read_text() == "1,\n" * 6
    Path("in/predictions.txt").write_bytes(before)
    cli(*predict, "in/predictions.txt", "--output", "in", code=2)
    assert Path("in/predictions.txt").read_bytes() == before
