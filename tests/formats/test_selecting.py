import json

import polars as pl
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_stats.formats.table import as_table, read_table
from corpus_stats.settings.reading import Dialect

NESTED = [
    {"doc": {"a": "A cat.", "day": "2024-01-02T03:04:05Z"}, "bs": [{"t": "Pet.", "y": 1}]},
    {"doc": {"a": "A dog.", "day": None}, "bs": [{"t": "Cow.", "y": 0}, {"t": "Pup.", "y": 1}]},
]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_a_query_reshapes_nested_records(triples):
    query = (
        "SELECT doc.a AS premise, b.t AS hypothesis, ['no', 'yes'][b.y + 1] AS label "
        "FROM (SELECT doc, unnest(bs) AS b FROM source);"
    )
    expected = [("A cat.", "Pet.", "yes"), ("A dog.", "Cow.", "no"), ("A dog.", "Pup.", "yes")]
    assert triples(lines(NESTED), "c.jsonl", select=query) == expected


def test_a_tables_numbers_compare_as_numbers_and_its_codes_stay(save):
    path = save("id,code,a,b\n1.10,007,9,10\n1.1,8,10,9.5\n", "t.csv")
    table = read_table(path, Dialect(select="SELECT id, code, a < b AS less FROM source"))
    assert table.frame.rows() == [("1.10", "007", "true"), ("1.1", "8", "false")]


def test_a_file_without_a_header_has_numbered_columns(save):
    path = save("B\nA\n", "t.txt")
    assert not read_table(path, Dialect(select="FROM source")).named
    table = read_table(path, Dialect(select='SELECT rowid AS id, "1" AS prediction FROM source'))
    assert table.named
    assert table.frame.rows() == [("0", "B"), ("1", "A")]


def test_a_table_in_memory_is_reshaped_too():
    frame = pl.DataFrame({"model": ["a", "b"], "said": ["x", "y"]})
    dialect = Dialect(select="SELECT said FROM source WHERE model = 'b'")
    assert as_table(frame, "t", dialect).frame.rows() == [("y",)]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("FROM read_csv('other.csv')", "no other file"),
        ("FROM 'other.csv'", "no other file"),
        ("FROM glob('*')", "no other file"),
        ("COPY source TO 'made.csv'", "one SELECT"),
        ("SET enable_external_access = true; FROM source", "one SELECT"),
        ("SELECT nothing FROM source", "has the columns doc STRUCT"),
        ("SELEC 1", "syntax error"),
        ("FROM source WHERE false", "no rows"),
        ("SELECT *, 1 AS bs FROM source", "two columns named 'bs'"),
    ],
)
def test_a_query_that_cannot_run_says_why(refusal, save, tmp_path, query, said):
    save("premise,hypothesis\na,b\n", "other.csv")
    assert said in refusal(lines(NESTED), "c.jsonl", select=query)
    assert not (tmp_path / "made.csv").exists()


def test_label_names_are_kept_only_for_a_column_that_the_query_leaves_alone(read, tmp_path):
    features = {"info": {"features": {"label": {"names": ["bad", "good"]}}}}
    frame = pl.DataFrame({"premise": ["a", "b"], "hypothesis": ["c", "d"], "label": [0, 1]})
    path = tmp_path / "c.parquet"
    table = frame.to_arrow().replace_schema_metadata({"huggingface": json.dumps(features)})
    pyarrow.parquet.write_table(table, path)
    assert read(path, select="FROM source WHERE label = 1")["label"].to_list() == ["good"]
    flipped = "SELECT * REPLACE (1 - label AS label) FROM source"
    assert read(path, select=flipped)["label"].to_list() == ["1", "0"]


TEXTS = st.text(st.characters(codec="utf-8"), max_size=8)


@given(
    st.lists(
        st.fixed_dictionaries(
            {
                "text": TEXTS,
                "n": st.none() | st.integers(-(10**20), 10**20),
                "list": st.lists(TEXTS, max_size=3),
                "inner": st.fixed_dictionaries({"flag": st.booleans(), "text": TEXTS}),
            }
        ),
        min_size=2,
        max_size=4,
    )
)
def test_selecting_everything_changes_no_cell(tmp_path, records):
    path = tmp_path / "t.jsonl"
    path.write_text(lines(records))
    frame = read_table(path, Dialect(select="FROM source")).frame
    assert frame["text"].to_list() == [record["text"] for record in records]
    assert frame["inner.text"].to_list() == [record["inner"]["text"] for record in records]
    assert [json.loads(cell) for cell in frame["list"]] == [record["list"] for record in records]
    assert [int(cell) if cell else None for cell in frame["n"]] == [r["n"] for r in records]


def test_run_and_join_take_the_flag(cli, query, save):
    save(lines({"a": f"Cat {n}.", "b": f"Pet {n}.", "y": n % 2} for n in range(4)), "c.jsonl")
    save(lines({"m": m, "p": n % 2} for n in range(4) for m in "xy"), "p.jsonl")
    pairs = "SELECT a AS premise, b AS hypothesis, y AS label FROM source"
    cli("run", "c.jsonl", "--quick", "--select", pairs)
    cli("join", "c", "p.jsonl", "--select", "SELECT p AS prediction FROM source WHERE m = 'x'")
    assert query("SELECT n, accuracy FROM model_scores") == [{"n": 4, "accuracy": 1}]
