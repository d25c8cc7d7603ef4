import datetime
import gzip
import io
import json
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest

from corpus_stats.formats import limits

TABLE = [["premise", "hypothesis", "label"], ["A b.", "C d.", "neutral"], ["E.", "F.", "entails"]]
ROWS = [("A b.", "C d.", "neutral"), ("E.", "F.", "entailment")]
CSV = "".join(",".join(row) + "\n" for row in TABLE)


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def hugging_face(labels, stream=False, **others):
    features = {"label": {"_type": "ClassLabel", "names": ["contradiction", "entails", "neutral"]}}
    texts = ["A b."] * len(labels)
    table = pa.table(
        {"premise": texts, "hypothesis": texts, "label": labels, **others},
        metadata={"huggingface": json.dumps({"info": {"features": features}})},
    )
    file = io.BytesIO()
    if stream:
        with pa.ipc.new_stream(file, table.schema) as writer:
            writer.write_table(table)
    else:
        pyarrow.parquet.write_table(table, file)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize("stream", [False, True])
def test_hugging_face_metadata_names_the_labels(read, stream):
    labels = read(hugging_face([0, 1, -1, 2], stream))["label"].to_list()
    assert labels == ["contradiction", "entailment", None, "neutral"]


def test_label_names_that_contradict_the_metadata_win_with_a_warning(read, caplog):
    assert read(hugging_face([0, 2]), label_names="e,n,c")["label"][0] == "entailment"
    assert "replaces the file's own names" in caplog.text


def test_a_class_that_the_metadata_lacks_is_an_error(refusal):
    assert "row 2" in refusal(hugging_face([0, 3]))


def test_typed_columns_become_json_metadata(read):
    others = {
        "votes": [[1, 2]],
        "at": [datetime.date(2024, 5, 1)],
        "x": [float("nan")],
        "by": [{"name": "Ada"}],
        "*": [b"\xff"],
    }
    assert json.loads(read(hugging_face([0], **others))["metadata"][0]) == {
        "votes": [1, 2],
        "at": "2024-05-01",
        "x": None,
        "by.name": "Ada",
        "*": "/w==",
    }


def test_the_sheet_with_the_table_is_found_under_its_title(triples):
    shifted = [[], [None, "Pilot study"], *([None, *row] for row in TABLE)]
    assert triples(workbook(notes=[["Read me", "first"]], pairs=shifted)) == ROWS


def test_two_sheets_with_tables_need_a_flag(triples, refusal):
    book = workbook(train=TABLE, test=TABLE[:2])
    assert "--sheet" in refusal(book)
    assert "'train', 'test'" in refusal(book, sheet="dev")
    assert triples(book, sheet="test") == triples(book, sheet=2) == ROWS[:1]


def test_a_sheet_keeps_every_digit_and_shows_its_errors(read, refusal):
    top = ["id", "premise", "hypothesis", "score"]
    pairs = read(workbook(data=[top, [1, "NULL", 7, 1e-12], ["007", "N/A", "1.50", 1 / 3]]))
    assert pairs.select("pair_id", "premise", "hypothesis", "score").rows() == [
        ("1", "NULL", "7", 1e-12),
        ("007", "N/A", "1.50", pytest.approx(1 / 3, abs=1e-15)),
    ]
    assert "row 3" in refusal(workbook(data=[[], top, [1, "A.", "B.", "#DIV/0!"]]))


@pytest.mark.parametrize(
    "whole",
    [gzip.compress(CSV.encode()), zipped({"a.csv": CSV}), workbook(a=TABLE), hugging_face([0, 1])],
    ids=["gz", "zip", "xlsx", "parquet"],
)
def test_a_truncated_file_is_refused_even_when_skipping(refusal, whole):
    assert "damaged" in refusal(whole[:-12], skip_bad_rows=True)


@pytest.mark.parametrize("content", ["", "\n \n", "\ufeff", "[]", "premise,hypothesis\n"])
def test_an_empty_file_is_refused(refusal, content):
    assert "empty" in refusal(content, "corpus.json")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", ".xlsx"),
        (bytes(range(256)) * 4, "not text"),
    ],
    ids=["pointer", "xls", "binary"],
)
def test_other_kinds_of_file_are_named(refusal, content, cause):
    assert cause in refusal(content, "corpus.csv")


def test_an_archive_is_never_unpacked(triples, tmp_path):
    assert triples(zipped({"../escaped.csv": CSV}), "inner/corpus.zip") == ROWS
    assert [path.name for path in tmp_path.rglob("*.*")] == ["corpus.zip"]


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"a.csv": data})])
def test_an_archive_that_expands_too_far_is_refused(refusal, monkeypatch, pack):
    monkeypatch.setattr(limits, "SMALL_BYTES", 2**20)
    assert "expands" in refusal(pack(CSV.encode() + b"\n" * 2**22))


def test_a_text_over_the_limit_is_refused(triples, refusal):
    assert "line 4: the premise is over" in refusal(CSV + "a" * 1_000_001 + ",B.,neutral\n")
    assert len(triples(CSV + "é" * 1_000_000 + ",B.,neutral\n")) == 3


def test_a_cell_in_the_far_corner_of_a_sheet_is_refused(refusal):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD100000"] = "x"
    book.save(file)
    assert "16,384 columns" in refusal(file.getvalue())
