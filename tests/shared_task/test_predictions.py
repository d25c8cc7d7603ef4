from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_stats.errors import CorpusStatsError
from corpus_stats.shared_task.predictions import read_predictions, write_predictions

BOTH = [(-1, 4.0), (0, 2.5), (1, 0.0)]


def read(text, encoding="utf-8"):
    Path("p.txt").write_bytes(text.encode(encoding))
    return read_predictions(Path("p.txt"), 3).rows()


@pytest.mark.parametrize(
    "text",
    [
        "-1, 4\n0, 2.5\n1, 0\n",
        "-1,4\r\n0,2.5\r\n1,0",
        "\ufeff−1 , 4.0\n0.0, 2.5\n+1, 0\n\n\n",
        "-1;4\n0;2,5\n1;0\n",
        "-1\t4\n0\t2.5\n1\t0\n",
        "-1,4,\n0,2.5,\n1,0,\n",
        "entailment, semantics\n-1, 4\n0, 2.5\n1, 0\n",
        "SemanticScore,EntailmentScore\n4,-1\n2.5,0\n0,1\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_ways_that_a_file_is_saved_read_alike(text, encoding):
    assert read(text.removeprefix("\ufeff" * (encoding == "utf-16")), encoding) == BOTH


@pytest.mark.parametrize("gap", ["", " "])
def test_either_column_may_be_blank_throughout(gap):
    assert read(f"-1,{gap}\n0,{gap}\n1,{gap}\n") == [(-1, None), (0, None), (1, None)]
    assert read(f"{gap}, 1\n{gap}, 0\n{gap}, 1\n") == [(None, 1), (None, 0), (None, 1)]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("1, 4\n0, 3\n", "line 2: the file ends here, and has 2 predictions for 3 pairs"),
        ("1, 4\n0, 3\n1, 1\n1, 1\n", "line 4: the pairs end .* 4 predictions for 3 pairs"),
        ("1, 4\n,\n1, 1\n", "line 2: it holds no prediction"),
        ("1,\n,\n1,\n", "line 2: it holds no prediction"),
        ("\n1, 4\n1, 1\n", "line 1: it holds no prediction"),
        ("1, 4\n2, 3\n1, 1\n", "line 2: entailment cannot be '2'"),
        ("1, 4\n0.5, 3\n1, 1\n", "line 2: entailment cannot be '0.5'"),
        ("1, 4\n0, 3\n1, 5.1\n", "line 3: semantics cannot be '5.1'"),
        ("1, -0.1\n0, 3\n7, 5\n", "line 1: semantics cannot be '-0.1'"),
        ("1, 4\n0, nan\n1, 1\n", "line 2: semantics cannot be 'nan'"),
        ("1, 4\n0,\n1, 1\n", "line 2: semantics is blank here"),
        (", 4\n, 3\n1, 1\n", "line 3: entailment is filled here"),
        ("1\n0\n1\n", "line 1: it has 1 field, not 2"),
        ("1, 4\n0\n1, 1\n", "line 2: it has 1 field, not 2. Write each line like"),
        ("1, 4\n0, 3,5\n1, 1\n", "line 2: it has 3 fields"),
        ("entailment, semantics\n", "holds no predictions"),
        ("", "empty"),
    ],
)
def test_a_fault_is_reported_with_its_line(text, said):
    with pytest.raises(CorpusStatsError, match=said):
        read(text)


@given(
    st.lists(st.tuples(st.sampled_from([-1, 0, 1]), st.floats(0, 5)), min_size=1, max_size=5),
    st.sampled_from([("predicted",), ("predicted_score",), ("predicted", "predicted_score")]),
)
def test_what_is_written_reads_back(rows, columns):
    names = {-1: "contradiction", 0: "neutral", 1: "entailment"}
    outputs = pl.DataFrame([{"predicted": names[a], "predicted_score": b} for a, b in rows])
    write_predictions(outputs.select(columns), Path("p.txt"))
    for (label, score), found in zip(
        rows, read_predictions(Path("p.txt"), None).rows(), strict=True
    ):
        assert found[0] == (label if "predicted" in columns else None)
        assert found[1] == (
            pytest.approx(score, abs=1e-4) if "predicted_score" in columns else None
        )
