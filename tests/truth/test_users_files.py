"""A user's work is never overwritten, and what is written for them can be trusted."""

import csv
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest


@pytest.fixture
def corpus(noise, marked, audited):
    rows = [
        marked(r) if r["label"] == "neutral" and i % 2 else r
        for i, r in enumerate(noise("pairs", 150))
    ]
    return audited({"train": rows})


def test_a_filled_in_sheet_is_not_overwritten(corpus, cli):
    sheet = corpus.export("review.xlsx", subset="suspect")
    sheet.with_columns(verdict=pl.col("suggested")).write_excel("review.xlsx")
    filled = Path("review.xlsx").read_bytes()
    for subset in ("balanced", "suspect"):
        refused = cli("export", "c", "--subset", subset, "--output", "review.xlsx", code=2)
        assert "--output" in refused.err
        assert Path("review.xlsx").read_bytes() == filled


def test_files_of_one_name_keep_a_proof_each(corpus, cli):
    cli("export", "c", "--subset", "balanced", "--output", "bal/train.csv")
    (first,) = Path("reports").glob("*proof*")
    page = first.read_bytes()
    cli("export", "c", "--weights", "--output", "wei/train.csv")
    assert len([*Path("reports").glob("*proof*")]) == 2
    assert first.read_bytes() == page


def test_a_comparison_follows_a_corpus_that_is_run_again(noise, audited, cli):
    audited({"train": noise("pairs", 50, 1)}, "a", quick=True)
    audited({"train": noise("pairs", 60, 2)}, "b", quick=True)
    cli("compare", "a", "b")
    old = Path("reports/a-vs-b.html").read_text("utf-8")
    audited({"train": noise("pairs", 137, 3)}, "b", quick=True)
    assert ">137<" not in old
    assert ">137<" in Path("reports/a-vs-b.html").read_text("utf-8")


#: Dies as a killed process does, with no cleaning up, just as its file is about to take its name.
DYING = """
import os, sys
from corpus_stats.cli import main

replace = os.replace
os.replace = lambda a, b: os._exit(9) if str(b).endswith("rows.csv") else replace(a, b)
main(sys.argv[1:])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs to ask whether a process is alive")
def test_a_killed_export_leaves_nothing_after_the_next(noise, audited, cli):
    audited({"train": noise("pairs", 40)}, quick=True)
    command = ["export", "c", "--output", "out/rows.csv"]
    assert subprocess.run([sys.executable, "-c", DYING, *command], check=False).returncode == 9
    assert len([*Path("out").iterdir()]) == 1
    cli(*command)
    assert [path.name for path in Path("out").iterdir()] == ["rows.csv"]


@pytest.mark.parametrize(("name", "separator"), [("sheet.csv", ","), ("sheet.tsv", "\t")])
def test_a_sheet_holds_no_formula_and_is_read_back(noise, audited, cli, name, separator):
    starts = ("=1+1 ", "+A1 ", "-so ", "@home ")
    rows = [
        row | {"hypothesis": starts[i % 4] + row["hypothesis"], "id": f"={i}+x"}
        for i, row in enumerate(noise("pairs", 60))
    ]
    audit = audited({"train": rows})
    cli("export", "c", "--subset", "suspect", "--output", name)
    with Path(name).open(encoding="utf-8-sig", newline="") as stream:
        sheet = list(csv.DictReader(stream, delimiter=separator))
    assert len(sheet) == 60
    assert not [cell for row in sheet for cell in row.values() if cell.startswith(tuple("=+-@"))]

    with Path(name).open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, sheet[0], delimiter=separator)
        writer.writeheader()
        # One label for all, which also leaves the proof's models nothing to tell apart.
        writer.writerows(row | {"verdict": "neutral"} for row in sheet)
    relabelled = audit.export(relabel=name)
    assert relabelled.select("hypothesis", "label").rows() == [
        (row["hypothesis"], "neutral") for row in rows
    ]
