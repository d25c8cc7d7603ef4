import json

import pandas as pd
import pytest

RECORDS = [
    {"premise": "Two owls sleep.", "hypothesis": "The owls hunt.", "label": "contradiction"},
    {"premise": "A tram stops.", "hypothesis": "It is late.", "label": "neutral"},
]
ROWS = [tuple(record.values()) for record in RECORDS]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
SAVED = {
    "lines": LINES,
    "lines from PowerShell": LINES.replace("\n", "\r\n\r\n").encode("utf-16"),
    "array": json.dumps(RECORDS),
    "indented array": json.dumps(RECORDS, indent=2),
    "indented objects": "".join(json.dumps(record, indent=2) for record in RECORDS),
    "wrapped": json.dumps({"version": "1", "data": RECORDS}),
    "keyed by id": json.dumps(dict(zip("ab", RECORDS, strict=True))),
    "lists": json.dumps(ROWS),
    "a list a column": json.dumps(pd.DataFrame(RECORDS).to_dict("list")),
    "pandas": pd.DataFrame(RECORDS).to_json(),
    "pandas split": pd.DataFrame(RECORDS).to_json(orient="split"),
}


@pytest.mark.parametrize("name", ["corpus.json", "corpus.jsonl", "corpus.csv"])
@pytest.mark.parametrize("way", SAVED)
def test_json_reads_whatever_its_shape_or_name(triples, way, name):
    assert triples(SAVED[way], name) == ROWS


def test_a_table_that_starts_with_a_bracket_is_not_json(triples):
    assert triples("[1] A note.\tIt is short.\tneutral\n")[0][0] == "[1] A note."


def test_nested_fields_have_dotted_paths(read):
    record = {"texts": ["A b.", "C d."], "vote": {"winner": "neutral", "count": 3}}
    flags = {"premise_column": "texts.0", "hypothesis_column": "texts.1"}
    pairs = read((json.dumps(record) + "\n") * 2, label_column="vote.winner", **flags)
    assert pairs.select("premise", "hypothesis", "label").row(0) == ("A b.", "C d.", "neutral")
    assert json.loads(pairs["metadata"][0])["vote.count"] == 3


def test_numbers_stay_as_typed_and_metadata_keeps_its_types(read):
    others = '"votes": ["e", 2], "sure": true, "note": null, "year": "2020", "n": 1.50'
    pairs = read(f'{{"id": 1.10, "premise": 7, "hypothesis": null, {others}}}\n')
    assert pairs.select("pair_id", "premise", "hypothesis").row(0) == ("1.10", "7", "")
    assert json.loads(pairs["metadata"][0]) == json.loads(f"{{{others}}}")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"premise": "Cut of', "not valid JSON"),
        ('{"premise": "A.", "hypothesis": "B."} {"premise": "C."}', "not valid JSON"),
        ('{"premise": "A.", "label": "neutral"}', "no 'hypothesis'"),
        ('{"premise": "A.", "hypothesis": "B.", "label": "e", "label": "c"}', "repeated"),
        (r'{"premise": "\ud83d", "hypothesis": "B.", "label": "e"}', "half of a character"),
        ('{"premise": [7], "hypothesis": "B.", "label": "e"}', "list"),
        ("[1, 2]", "not a JSON object"),
        ('{"premise": "A.", "hypothesis": "B.", "x": ' + "[" * 101 + "]" * 101 + "}", "nested"),
        ('{"x":' * 100_000, "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_an_error_unless_skipped(triples, refusal, line, cause):
    text = f"{LINES}{line}\n{LINES}"
    assert "rows.jsonl, line 3" in refusal(text, "rows.jsonl")
    assert cause in refusal(text)
    assert triples(text, skip_bad_rows=True) == ROWS * 2


@pytest.mark.parametrize("cut", [-1, -3, -30])
def test_a_truncated_array_is_refused_even_when_skipping(refusal, cut):
    assert "line" in refusal(SAVED["indented array"][:cut], skip_bad_rows=True)


def test_rows_that_lack_the_label_key_are_pointed_out(triples, caplog):
    assert triples(LINES + '{"premise": "A.", "hypothesis": "B.", "verdict": "e"}\n')[2][2] is None
    assert "'label' is missing on 1 of the rows, first on line 3" in caplog.text
