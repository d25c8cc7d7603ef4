import csv
import io
import json

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from corpus_stats.formats import editing
from corpus_stats.formats.editing import json_spans
from corpus_stats.formats.json_records import parse
from corpus_stats.formats.records import Cell
from corpus_stats.formats.source import Source

TEXT = st.text('ab ,"\n\\é:{', max_size=6)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)


@given(VALUES, VALUES, st.sampled_from([None, 2]))
def test_patched_json_reads_as_the_new_value(old, new, indent):
    patched = json_spans.patched(json.dumps(old, indent=indent), parse(json.dumps(new)))
    assert json.dumps(json.loads(patched)) == json.dumps(new)


@given(st.permutations([r'"caf\u00e9"', r'"km\/h"', '"é"', r'"\ud83d\ude00"', '"plain"']))
def test_texts_that_only_move_keep_their_escapes(moved):
    old, new = (f'{{"options": [{", ".join(texts)}]}}' for texts in (sorted(moved), moved))
    assert json_spans.patched(old, parse(new)) == new


@given(
    st.lists(st.tuples(TEXT, TEXT, st.booleans(), st.none() | TEXT), min_size=1, max_size=5),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_an_edited_table_is_what_its_writer_would_have_written(tmp_path, drawn, quoting):
    def written(rows):
        csv.writer(text := io.StringIO(), quoting=quoting).writerows([("id", "a", "b"), *rows])
        return text.getvalue().encode()

    drawn = [("x" + a, b, kept, new and "x" + new) for a, b, kept, new in drawn]
    (path := tmp_path / "t.csv").write_bytes(
        written((n, a, b) for n, (a, b, *_) in enumerate(drawn))
    )
    how = {"format": "delimited text", "separator": "comma", "quoting": "csv"}
    how |= {"header": "line 1", "encoding": "utf-8"}
    cells = {n: {"a": Cell(new)} for n, (*_, new) in enumerate(drawn) if new}
    kept = [n for n, row in enumerate(drawn) if row[2]] or [0]
    copy = editing.Copy(
        Source(path), how, editing.saved(Source(path), how), kept, cells, pl.DataFrame()
    )
    found = editing.edited([copy])
    expected = written((n, drawn[n][3] or drawn[n][0], drawn[n][1]) for n in kept)
    assert found == expected
