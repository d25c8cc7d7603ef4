import csv
import json

import openpyxl
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats.table import read_table
from corpus_stats.formats.writing import write_table

PIECES = [
    '"',
    ",",
    ";",
    "\t",
    "\n",
    "\r",
    " ",
    "=1+1",
    "_x000D_",
    "N/A",
    "007",
    "猫",
    "<r>",
    "</r>",
]
TEXT = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


@pytest.mark.parametrize("suffix", ["jsonl", "json", "csv", "tsv", "parquet", "xlsx", "tsv.gz"])
@settings(max_examples=15)
@given(rows=st.lists(st.tuples(TEXT, TEXT, st.floats(0, 5, width=16)), min_size=1, max_size=5))
def test_what_is_written_reads_back_the_same(tmp_path, suffix, rows):
    frame = pl.DataFrame(rows, ["premise", "hypothesis", "score"], orient="row")
    write_table(frame, tmp_path / f"out.{suffix}")
    back = read_table(tmp_path / f"out.{suffix}").frame.rows()
    assert [(p, h, pytest.approx(float(s), rel=1e-15)) for p, h, s in back] == rows


def test_a_sheet_holds_text_and_never_a_formula(tmp_path):
    texts = ["=1+1", "{=SUM(A1)}", "https://example.org", "007"]
    write_table(pl.DataFrame({"=name": texts}), tmp_path / "out.xlsx")
    cells = [row[0] for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active]
    assert [cell.value for cell in cells] == ["=name", *texts]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}


def test_csv_keeps_text_exact_and_warns_of_formulas(tmp_path, caplog):
    write_table(pl.DataFrame({"text": ["-", "-1", "a=b"], "n": [-1, 2, 3]}), tmp_path / "out.csv")
    assert not caplog.messages
    write_table(pl.DataFrame({"text": ["=1+1"], "words": [["a", "b"]]}), tmp_path / "out.csv")
    assert ".xlsx" in caplog.text
    with (tmp_path / "out.csv").open(newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["text"], json.loads(row["words"])) == ("=1+1", ["a", "b"])


def test_a_failed_write_keeps_the_old_file(tmp_path):
    (path := tmp_path / "out.xlsx").write_text("old")
    with pytest.raises(CorpusStatsError, match="32,767 characters"):
        write_table(pl.DataFrame({"text": ["a" * 40_000]}), path)
    with pytest.raises(CorpusStatsError, match=r"\.jsonl"):
        write_table(pl.DataFrame({"text": ["a"]}), tmp_path / "out.docx")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
