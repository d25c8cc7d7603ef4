"""Aligning a file with a split, without a run."""

import polars as pl
import pytest

from corpus_stats.errors import CorpusStatsError
from corpus_stats.predictions.align import align
from corpus_stats.schema import in_label_order
from corpus_stats.settings.model import ModelSettings

from .pairs import split


@pytest.fixture
def join(save):
    def aligned(content, corpus=None, **flags):
        splits = (
            corpus if isinstance(corpus, dict) else {"test": split() if corpus is None else corpus}
        )
        labels = in_label_order(pl.concat(splits.values())["label"].drop_nulls())
        source = content if isinstance(content, pl.DataFrame) else save(content, "model.txt")
        lazy = {name: pairs.lazy() for name, pairs in splits.items()}
        return align(source, lazy, labels, ModelSettings(name="m", **flags))

    return aligned


@pytest.fixture
def refusal(join):
    def message(*args, **flags):
        with pytest.raises(CorpusStatsError) as caught:
            join(*args, **flags)
        return str(caught.value)

    return message
