import json
from types import SimpleNamespace

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from corpus_stats.corpora.pairs import read_pairs
from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats.frames import frames_of

COLUMNS = {
    "premise": ["A tram stops.", "Two owls sleep.", "It rains."],
    "hypothesis": ["It is late.", "Owls hunt.", "It is wet."],
    "label": [1, 2, None],
    "year": [2001, None, 2003],
}
NAMES = ["entailment", "neutral", "contradiction"]


class Dataset:
    """What `datasets.Dataset` offers. Its `data` keeps the rows that `select` has left out."""

    def __init__(self, rows):
        self.data, self.rows, self.num_rows = pa.table(COLUMNS), rows, len(rows)
        self.features = {"premise": object(), "label": SimpleNamespace(names=NAMES)}
        self.column_names = list(COLUMNS)

    def with_format(self, kind):
        assert kind == "arrow"
        return self.data.take(self.rows)


@pytest.mark.parametrize("make", [pl.DataFrame, pl.LazyFrame, pa.table, pa.record_batch])
def test_a_frame_reads_as_its_parquet_file_does(make, tmp_path):
    pl.DataFrame(COLUMNS).write_parquet(tmp_path / "rows.parquet")
    assert read_pairs(frames_of(make(COLUMNS))).equals(read_pairs(["rows.parquet"]))


def test_a_dict_names_the_splits_whatever_a_column_says():
    frame = pd.DataFrame(COLUMNS).assign(split="old")
    pairs = read_pairs(frames_of({"ood": frame[2:], "train": frame[:2]}))
    assert pairs["split"].to_list() == ["train", "train", "ood"]
    assert pairs["premise"].to_list() == COLUMNS["premise"]


def test_a_dataset_gives_its_selected_rows_and_its_label_names():
    pairs = read_pairs(frames_of({"train": Dataset([1, 0]), "test": Dataset([2])}))
    assert pairs.select("split", "label").rows() == [
        ("train", "contradiction"),
        ("train", "neutral"),
        ("test", None),
    ]


def test_an_arrow_table_keeps_its_label_names():
    stated = json.dumps({"info": {"features": {"label": {"names": NAMES}}}})
    table = pa.table(COLUMNS, metadata={"huggingface": stated})
    assert read_pairs(frames_of(table))["label"].to_list() == ["neutral", "contradiction", None]


def test_a_frame_is_cached_by_its_content(measured):
    first = measured(*frames_of(pl.DataFrame(COLUMNS)), quick=True)
    assert first("SELECT count(*), count(label) FROM pairs") == [(3, 2)]
    assert not measured(*frames_of(pl.DataFrame(COLUMNS)), quick=True).computed
    changed = measured(*frames_of(pl.DataFrame(COLUMNS | {"label": [1, 2, 0]})), quick=True)
    assert changed("SELECT count(label) FROM pairs") == [(3,)]


@pytest.mark.parametrize("source", [COLUMNS, {}, 7, pl.DataFrame(COLUMNS).clear()])
def test_what_is_no_table_of_rows_is_refused(source):
    with pytest.raises(CorpusStatsError, match=r"Expected a path|no rows"):
        read_pairs(frames_of(source))


@pytest.mark.parametrize("name", ["^a.*$", "*", "^$"])
@pytest.mark.parametrize("values", [["x", None], [1.5, None], [[1], [2]], [{"b": 1}, {"b": 2}]])
def test_a_column_named_like_a_pattern_is_only_a_name(read, name, values, tmp_path):
    table = pa.table(
        {"premise": ["A.", "B."], "hypothesis": ["C.", "D."], name: values, "ab": [1, 2]}
    )
    pq.write_table(table, tmp_path / "rows.parquet")
    first = {f"{name}.b": 1} if isinstance(values[0], dict) else {name: values[0]}
    for pairs in (read(tmp_path / "rows.parquet"), read_pairs(frames_of(table))):
        assert json.loads(pairs["metadata"][0]) == first | {"ab": 1}
