import polars as pl
import pytest

from corpus_stats.errors import CorpusStatsError
from corpus_stats.readers.pairs import read_pairs
from corpus_stats.study import Reading


@pytest.fixture
def save(tmp_path):
    """Write text or bytes exactly as given."""

    def write(content, name="corpus.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(save):
    """The pairs in a path, or in a file of this content."""

    def pairs(content, name="corpus.txt", **flags) -> pl.DataFrame:
        path = save(content, name) if isinstance(content, str | bytes) else content
        return read_pairs([path], Reading(**flags))

    return pairs


@pytest.fixture
def triples(read):
    return lambda *args, **flags: (
        read(*args, **flags).select("premise", "hypothesis", "label").rows()
    )


@pytest.fixture
def refusal(read):
    """The message with which reading fails."""

    def message(*args, **flags):
        with pytest.raises(CorpusStatsError) as caught:
            read(*args, **flags)
        return str(caught.value)

    return message
