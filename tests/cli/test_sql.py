import csv
import io
import os
import pty
from pathlib import Path

import duckdb
import polars as pl
import pytest

import corpus_stats

AWKWARD = "SELECT '=1+1' AS a, -2.5 AS b, 'x|y_z & 5% <b>\n[c]' AS c, NULL AS d"


def test_every_bundled_query_gives_rows(cli, query, measured, corpus_file, demo_rows, root):
    measured(corpus_file([*demo_rows, demo_rows[0]]))
    cli("join", "c", corpus_file([{"prediction": "neutral"}] * (len(demo_rows) + 1), "p.jsonl"))
    files = sorted((root / "sql/queries").glob("*.sql"))
    assert len(files) >= 8
    for file in files:
        assert len(cli("sql", "--file", file.stem, "--format", "csv").out.splitlines()) > 1, file


def test_every_view_says_what_its_rows_are_and_starts_with_corpus_and_split(query, root):
    for file in (root / "sql/views").glob("*.sql"):
        assert file.read_text("utf-8").startswith(("-- One row", "-- The rows")), file
        assert [row["column_name"] for row in query(f"DESCRIBE {file.stem}")][:2] == [
            "corpus",
            "split",
        ]


def test_text_stays_text_in_every_format(cli):
    as_csv = cli("sql", AWKWARD, "--format", "csv")
    assert list(csv.reader(io.StringIO(as_csv.out)))[1] == [
        "'=1+1",
        "-2.5",
        "x|y_z & 5% <b>\n[c]",
        "",
    ]
    assert "apostrophe" in as_csv.err
    assert (
        r"| =1+1 | -2.5 | x\|y_z \& 5% \<b\> \[c\] |  |"
        in cli("sql", AWKWARD, "--format", "markdown").out
    )
    latex = r"x\textbar{}y\_z \& 5\% \textless{}b\textgreater{} {[}c{]}"
    assert latex in cli("sql", AWKWARD, "--format", "latex").out
    assert "\x1b" not in cli("sql", "SELECT chr(27) || '[2J'").out
    cli("sql", AWKWARD, "--output", "out.parquet")
    assert pl.read_parquet("out.parquet")["a"].to_list() == ["=1+1"]


def test_json_is_one_array_that_loses_no_column(query):
    assert query("""SELECT 1 AS n, 2 AS n, 'nan'::DOUBLE AS x, '{"a": [1]}'::JSON AS j""") == [
        {"n": 1, "n_1": 2, "x": None, "j": {"a": [1]}}
    ]


@pytest.mark.parametrize("bad", ["SELEC 1", "FROM no_such_view", "SELECT 'a'::INT", " "])
def test_bad_sql_is_a_short_message_and_leaves_the_output_alone(cli, bad):
    Path("out.csv").write_text("kept")
    assert "Traceback" not in cli("sql", bad, "--output", "out.csv", code=2).err
    assert Path("out.csv").read_text() == "kept"


def test_the_prompt_outlives_a_mistake(start, measured):
    measured("demo", quick=True)
    ours, theirs = pty.openpty()
    prompt = start("sql", stdin=theirs)
    os.write(ours, b"SELEC 1;\nSELECT count(*)\nFROM pairs;\n.quit\n")
    said = prompt.communicate(timeout=120)[0]
    assert "Bad SQL" in said
    assert "216" in said
    assert prompt.returncode == 0


@pytest.mark.parametrize("quick", [[], ["--quick"]])
@pytest.mark.slow
def test_the_setup_script_gives_plain_duckdb_the_same_views(cli, every_view, quick):
    workspace = "it's [a] corpus=x*"
    cli("run", "--workspace", workspace, *quick)
    plain = duckdb.connect(config={"autoinstall_known_extensions": False})
    plain.execute(cli("sql", "--setup-script", "--workspace", workspace).out)
    ours = every_view(corpus_stats.connect(workspace))
    assert len(ours["pairs"]) == 216
    assert every_view(plain) == ours


def test_the_setup_script_names_a_damaged_manifest(cli, measured, corpus_file, demo_rows):
    measured(corpus_file(demo_rows[:6]), quick=True)
    folder = Path(".corpus-stats/corpora")
    whole, script = (folder / "c.json").read_bytes(), cli("sql", "--setup-script").out
    for damaged in (whole[:200], b"", b"{}", b"\xff\0"):
        (folder / "bad.json").write_bytes(damaged)
        with pytest.raises(duckdb.Error, match=r"bad\.json is damaged\. Run that corpus again"):
            duckdb.connect().execute(script)
    # macOS leaves such files on other systems' disks.
    (folder / "bad.json").rename(folder / "._c.json")
    assert duckdb.connect().execute(script).sql("SELECT count(*) FROM pairs").fetchall() == [(6,)]


def test_a_limit_holds_whichever_tables_are_held_in_memory(measured, monkeypatch, tmp_path):
    """DuckDB 2.0 drops this limit, if it may reason from the statistics of tables."""
    from corpus_stats.workspace import database, views

    manifest = measured("demo").outcome.manifest
    sql = "SELECT pair, votes FROM rows_to_review WHERE $here ORDER BY score DESC, pair LIMIT 5"
    for size in (1, 2000, 4000, 8000, 10**6):
        monkeypatch.setattr(database, "_SMALL_BYTES", size)
        with views.opened(tmp_path / ".corpus-stats", {"c": manifest}) as own:
            assert len(own.frame(sql)) == 5
