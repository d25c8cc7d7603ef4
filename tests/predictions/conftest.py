from pathlib import Path
from types import SimpleNamespace

import polars as pl
import pytest

from corpus_stats.corpora.pairs import read_pairs
from corpus_stats.errors import CorpusStatsError, front_end
from corpus_stats.kinds import KINDS
from corpus_stats.predictions.align import align
from corpus_stats.predictions.memory import predictions_frame
from corpus_stats.schema import in_label_order
from corpus_stats.settings.base import checked
from corpus_stats.settings.model import ModelSettings
from corpus_stats.settings.reading import Reading

CASES = Path(__file__).parent / "cases"


@pytest.fixture(autouse=True)
def _as_a_command_spells_them(monkeypatch):
    monkeypatch.setattr(front_end, "command_line", True)


@pytest.fixture(scope="session")
def cases():
    """Invented outputs of each tool, for the nine pairs of pairs.jsonl."""
    return CASES


@pytest.fixture
def joined(save):
    """Align a path, a file's text or a Python value with the nine pairs, or with other columns."""

    def run(content, corpus=None, **flags):
        pairs = pl.read_ndjson(CASES / "pairs.jsonl").with_row_index("pair")
        blank = {"pair_id": [None] * 9, "score": [None] * 9}
        pairs = pairs.with_columns(pl.Series(k, v) for k, v in (blank | (corpus or {})).items())
        kinds = {"pair": pl.Int64, "pair_id": pl.String, "label": pl.String, "score": pl.Float64}
        if isinstance(content, str | bytes):
            content = save(content, "model.txt")
        return align(
            content if isinstance(content, Path) else predictions_frame(content),
            {"test": pairs.cast(kinds).lazy()},
            in_label_order(pairs["label"].drop_nulls()),
            checked(ModelSettings, {"name": "m", **flags}),
        )

    return run


@pytest.fixture
def against(corpus_file):
    """Align answers with a corpus of any kind, given as a file or as records, without a run."""

    def run(corpus, answers, **flags):
        files = corpus if isinstance(corpus, tuple) else [corpus]
        files = [corpus_file(corpus, "quiz.jsonl")] if isinstance(corpus, list) else files
        pairs = read_pairs(files, Reading(split="test"))
        pairs = pairs.with_columns(pair=pl.int_range(pl.len()))
        kind = KINDS["items" if "option" in pairs.columns else "pairs"]
        labels = in_label_order(pairs["label"].drop_nulls())
        settings = checked(ModelSettings, {"name": "m", **flags})
        aligned = kind.align(answers, {"test": pairs.lazy()}, labels, settings)
        both = aligned.frame.join(pairs, on="pair", maintain_order="left")
        if "option" in pairs.columns:
            item = (pl.col("option") == 0).cum_sum()
            right = ((pl.col("predicted") == "correct") & (pl.col("label") == "correct")).any()
            marks = both.group_by(item, maintain_order=True).agg(right=right)["right"]
        else:
            marks = both["predicted"] == both["label"]
        wrong = (~marks).arg_true().to_list()
        return SimpleNamespace(aligned=aligned, score=(marks.sum(), len(marks)), wrong=wrong)

    return run


@pytest.fixture
def said(joined):
    return lambda *args, **flags: joined(*args, **flags).frame["predicted"].to_list()


@pytest.fixture
def refused(joined):
    def message(*args, **flags):
        with pytest.raises(CorpusStatsError) as caught:
            joined(*args, **flags)
        return str(caught.value)

    return message
