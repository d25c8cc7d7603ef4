"""Random corpora, written by other libraries, and the fast paths against the careful ones."""

import csv
import gzip
import io
import json
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import delimited, fast, json_fast, json_records, source

HEADER = ["premise", "hypothesis", "label", "note"]
PIECES = [
    *('"', '""', ",", ";", "|", "\t", "\n", "\r\n", " ", "\\", "'", "{", "}", "[", "#", "=", ": "),
    *("N/A", "null", "007", "1.50", "é", "e\u0301", "\u00a0", "\u2028", "\x85", "猫", "😀", "owl"),
]


def corpora(pieces=PIECES):
    text = st.lists(st.sampled_from(pieces), max_size=6).map("".join)
    label = st.sampled_from(["entailment", "neutral", "contradiction"])
    return st.lists(st.tuples(text, text, label, text), min_size=1, max_size=8)


def records(rows):
    return [dict(zip(HEADER, row, strict=True)) for row in rows]


def as_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows([HEADER, *rows])
    return text.getvalue()


def as_lines(rows, **options):
    return "".join(json.dumps(record, **options) + "\n" for record in records(rows))


def as_arrow(write):
    def saved(rows):
        file = io.BytesIO()
        write(pa.Table.from_pylist(records(rows)), file)
        return file.getvalue()

    return saved


def as_zip(rows):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("folder/rows.jsonl", as_lines(rows))
    return file.getvalue()


def found(pairs):
    rows = pairs.select(*HEADER[:3], "metadata").rows()
    return [(*row[:3], json.loads(row[3])["note"]) for row in rows]


WRITERS = {
    "csv": as_csv,
    "semicolons": lambda rows: as_csv(rows, delimiter=";").encode("utf-16"),
    "tsv": lambda rows: as_csv(rows, delimiter="\t"),
    "quoted tsv": lambda rows: as_csv(rows, delimiter="\t", quoting=csv.QUOTE_ALL),
    "jsonl": as_lines,
    "jsonl.gz": lambda rows: gzip.compress(as_lines(rows, ensure_ascii=False).encode()),
    "json": lambda rows: json.dumps(records(rows), indent=1),
    "parquet": as_arrow(pyarrow.parquet.write_table),
    "arrow": as_arrow(pyarrow.feather.write_feather),
    "zip": as_zip,
}


@pytest.mark.parametrize("kind", WRITERS)
@settings(max_examples=15)
@given(rows=corpora(), block=st.sampled_from([16, 2**20]))
def test_awkward_text_reads_back(read, monkeypatch, kind, rows, block):
    monkeypatch.setattr(source, "BLOCK_BYTES", block)
    assert found(read(WRITERS[kind](rows))) == rows


@given(rows=corpora([piece for piece in PIECES if not set(piece) & set("\t\n")]))
def test_raw_tsv_reads_back(read, rows):
    rows = [*rows, ('"Go," I said.', "B.", "neutral", "")]
    assert found(read("".join("\t".join(row) + "\n" for row in [HEADER, *rows]))) == rows


@settings(max_examples=15)
@given(rows=corpora([piece for piece in PIECES if "\r" not in piece]))
def test_xlsx_reads_back(read, rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for line, row in enumerate([HEADER, *rows], 1):
        for place, text in enumerate(row, 1):
            # openpyxl does not mark a cell of spaces alone as one to preserve.
            book.active.cell(line, place, f"={text}.").data_type = "s"
    for place, name in enumerate(HEADER, 1):
        book.active.cell(1, place, name)
    book.save(file)
    assert found(read(file.getvalue())) == [tuple(f"={text}." for text in row) for row in rows]


@settings(max_examples=15)
@given(rows=corpora([piece for piece in PIECES if "\n" not in piece]))
def test_parallel_files_read_back(save, triples, rows):
    for place, prefix in enumerate(["s1", "s2", "labels"]):
        path = save("".join(row[place] + "\n" for row in rows), f"{prefix}.set")
    assert triples(path) == [row[:3] for row in rows]


@pytest.fixture
def both_ways(read, monkeypatch):
    """The outcome with the fast paths, and without them."""

    def outcome(text, **flags):
        try:
            return read(text, **flags).rows()
        except CorpusStatsError as error:
            return str(error)

    def outcomes(text, name, **flags):
        quick = outcome(text, name=name, **flags)
        with monkeypatch.context() as patch:
            patch.setattr(fast, "matching_lines", lambda *_: None)
            patch.setattr(json_fast, "matching_lines", lambda *_: None)
            return quick, outcome(text, name=name, **flags)

    return outcomes


JSON_VALUES = [
    *('"a"', '""', r'"\"n\": 1, \\"', r'"\ud83d\ude00\u0000\/"', r'"\ud83d"', '"\t"', '"é, }"'),
    *("1", "-0", "1.50", "1E5", "1e999", "007", "12345678901234567890123", "NaN", "true", "null"),
    *(
        "[]",
        '["a", "b"]',
        '["a, b"]',
        r'["\u00e9"]',
        "[1.0,null]",
        "[[1]]",
        '{"n": 2}',
        '1, "n": 2',
    ),
]


@settings(max_examples=60)
@given(
    values=st.lists(st.tuples(*[st.sampled_from(JSON_VALUES)] * 2), min_size=1, max_size=2),
    ending=st.sampled_from(["\n", "\r\n"]),
)
def test_the_fast_path_for_json_agrees_with_the_careful_one(both_ways, values, ending):
    lines = [f'{{"premise": "A.", "hypothesis": {h}, "n": {n}}}{ending}' for h, n in values]
    quick, careful = both_ways("".join(lines * 2), "corpus.jsonl")
    assert quick == careful


@pytest.mark.parametrize("quoting", ["csv", "none"])
@settings(max_examples=30)
@given(data=st.data())
def test_the_fast_path_for_csv_agrees_with_the_careful_one(both_ways, quoting, data):
    cells = ["", " ", "x^", "\ufeff", '""', '"a,b"', '"a""b"', 'a"b', '"a', "#", "\x1c", "\0", "\r"]
    rows = data.draw(st.lists(st.tuples(*[st.sampled_from(cells)] * 3), min_size=1, max_size=3))
    text = "premise,hypothesis,note\n" + "".join(",".join(row) + "\n" for row in rows)
    quick, careful = both_ways(text, "corpus.csv", quoting=quoting)
    assert quick == careful


def test_clean_files_never_need_the_careful_paths(read, monkeypatch):
    monkeypatch.delattr(json_records, "_lines")
    monkeypatch.delattr(delimited, "_careful")
    rows = [('A "café", open.', "😀", "neutral", "x"), ("B.", "C.", "entailment", "y")]
    snli = as_lines(rows).replace("{", '{"annotator_labels": ["neutral", "neutral"], "n": 5, ')
    raw = "".join("\t".join(row) + "\n" for row in [HEADER, *rows])
    assert [found(read(text)) for text in (snli, as_csv(rows), raw)] == [rows] * 3
