"""What each release wrote, in the folder of its name, must go on working. Never edit those."""

import json
import os
import shutil
from collections import Counter
from pathlib import Path

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import corpus_stats
from corpus_stats.workspace import store

pytestmark = pytest.mark.slow

FIRST, SECOND, THIRD = (Path(__file__).parent / name for name in ("0.1.0", "0.2.0", "0.3.0"))
WORKSPACE = Path(".corpus-stats")


def stored(release):
    shutil.copytree(release / "workspace", WORKSPACE)
    return json.loads((release / "row_counts.json").read_text())


def contents():
    return {path: path.read_bytes() for path in WORKSPACE.rglob("*") if path.is_file()}


def test_the_first_answers_every_view_here_and_in_duckdbs_own_shell(cli, every_view, demo_rows):
    counts = stored(FIRST)
    views = every_view(corpus_stats.connect())
    assert {name: len(rows) for name, rows in views.items() if name in counts} == counts
    assert [row[4:7] for row in sorted(views["pairs"]) if row[0] == "demo"] == demo_rows
    assert len(views["examples"]) == len(views["pairs"])
    assert len(views["answers"]) == len(views["predictions"])
    shell = duckdb.connect()
    shell.execute(cli("sql", "--setup-script").out)
    assert every_view(shell) == views


def test_the_second_keeps_its_pairs_items_judge_and_probe(every_view, query):
    counts, found = stored(SECOND), every_view(corpus_stats.connect())
    # These counted the options of items, or had nothing for them.
    recounted = {"leakage", "rows_to_review", "model_comparisons", "model_overlap_accuracy"}
    recounted |= {"model_slice_accuracy"}
    for view, by_corpus in counts.items():
        for corpus, n in by_corpus.items():
            if view != "findings" and (corpus == "mine" or view not in recounted):
                assert sum(row[0] == corpus for row in found[view]) == n, (view, corpus)
    assert "searched neither surface marks" in (WORKSPACE / "corpora/quiz.json").read_text()
    assert {"mine", "quiz"} == {row[0] for row in found["findings"]}
    keys = pl.read_ndjson(SECOND / "study/quiz-test.jsonl")["answer"]
    judge, guesser = (pl.read_csv(SECOND / f"study/{name}.csv") for name in ("judge", "guesser"))
    right = {
        "guesser": (guesser["prediction"] == keys).sum(),
        "judge": ((judge["verdict"] == keys).sum() + (judge["verdict_swapped"] == keys).sum()) / 2,
    }
    scores = query("SELECT model, n_correct FROM model_scores WHERE model IN ('guesser', 'judge')")
    assert {row["model"]: row["n_correct"] for row in scores} == right
    assert query("SELECT kept FROM ledger WHERE (corpus, split) = ('quiz', 'test')") == [
        {"kept": 20}
    ]
    assert query("SELECT n FROM probe_effects WHERE edit = 'position_2' AND uses") == [{"n": 12}]


def test_the_third_keeps_every_kind_and_its_study_gives_the_same_scores(cli, every_view, query):
    counts, found = stored(THIRD), every_view(corpus_stats.connect())
    assert {view: Counter(row[0] for row in found[view]) for view in counts} == counts
    scores = "SELECT model, n_correct FROM model_scores WHERE model IN ('adder', 'guesser', 'lazy')"
    before = query(scores)
    assert {"model": "adder", "n_correct": 18} in before  # Every fourth of its 24 sums is wrong.
    cli("run", THIRD / "study/study.toml")
    assert query(scores) == before
    assert query("SELECT DISTINCT model FROM probe_effects") == [{"model": "model"}]


@pytest.mark.parametrize("release", [FIRST, SECOND, THIRD], ids=lambda folder: folder.name)
def test_a_workspace_takes_a_join_and_an_export(cli, query, release):
    stored(release)
    Path("said.txt").write_text("neutral\n" * 31)
    cli("join", "mine", "said.txt", "--split", "test")
    right = "SELECT model, n_correct FROM model_scores WHERE model IN ('said', 'lazy')"
    neutral = (pl.read_csv(release / "study/test.csv")["label"] == "neutral").sum()
    assert [row["n_correct"] for row in query(right)] == [neutral, neutral]
    cli("export", "mine", "--subset", "balanced", "--against", "cues", "--output", "less.jsonl")
    assert len(pl.read_ndjson("less.jsonl")) == pytest.approx(0.7 * 72, abs=2)


def test_stored_items_take_a_join_and_keep_their_models_when_their_study_is_run(cli, query):
    stored(SECOND)
    cli("join", "quiz", SECOND / "study/guesser.csv", "--model", "again")
    scores = "FROM model_scores WHERE model IN ('again', 'guesser', 'judge', 'lazy')"
    before = query(scores)
    assert before[1] | {"model": "guesser"} == before[2]
    cli("run", SECOND / "study/study.toml")
    assert query(scores) == before
    assert query("SELECT DISTINCT model FROM probe_effects") == [{"model": "second"}]


def test_the_firsts_study_runs_and_gives_the_intervals_that_its_workspace_did(cli, query):
    stored(FIRST)
    intervals = (
        """SELECT * FROM cue_stats WHERE cue IN ('antonym', 'negation', 'purpose', 'new_number')""",
        "SELECT * FROM model_scores WHERE model IN ('lazy', 'joined')",
    )
    before = [query(sql) for sql in intervals]
    assert all(before)
    cli("run", FIRST / "study/study.toml")
    assert [query(sql) for sql in intervals] == before


def test_a_migration_that_is_cut_short_changes_no_stored_file(query, monkeypatch):
    def killed(*_):
        raise KeyboardInterrupt

    stored(FIRST)
    before = contents()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(store, "write", killed)
        corpus_stats.connect()
    assert before.items() <= contents().items()
    assert query("SELECT count(*) AS n FROM examples WHERE corpus = 'demo'") == [{"n": 216}]


def test_a_read_only_workspace_is_queried_and_left_as_it_is(cli, query, monkeypatch, tmp_path):
    stored(FIRST)
    before, access = contents(), os.access
    # Permissions alone would not stop a test that runs as root.
    monkeypatch.setattr(
        os,
        "access",
        lambda path, mode, **more: WORKSPACE.name not in str(path) and access(path, mode, **more),
    )
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache")
    assert query("SELECT count(*) AS n FROM examples WHERE corpus = 'demo'") == [{"n": 216}]
    Path("said.txt").write_text("neutral\n" * 31)
    assert "read-only" in cli("join", "mine", "said.txt", "--split", "test", code=2).err
    assert contents() == before


def test_a_damaged_corpus_keeps_no_other_from_opening_and_can_be_run_again(cli, query):
    stored(FIRST)
    files = json.loads((WORKSPACE / "corpora/demo.json").read_text())["files"]
    (WORKSPACE / next(e["path"] for e in files if e["table"] == "counts")).write_text("broken")
    assert query("SELECT DISTINCT corpus FROM examples") == [{"corpus": "mine"}]
    cli("run", "--quick")
    assert len(query("SELECT DISTINCT corpus FROM examples")) == 2


@pytest.mark.parametrize(
    ("release", "flags"), [(FIRST, ["--vectors", FIRST / "vectors.txt"]), (SECOND, []), (THIRD, [])]
)
def test_a_saved_model_gives_the_same_answers(cli, release, flags):
    if flags:
        pytest.importorskip("torch", reason="needs the models extra")
    cli("predict", release / "model", release / "study/test.csv", *flags, "--output", "answers.csv")
    assert_frame_equal(
        pl.read_csv("answers.csv"), pl.read_csv(release / "answers.csv"), abs_tol=1e-5
    )
