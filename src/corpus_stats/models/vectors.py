"""Word vectors from a GloVe text file or a spaCy pipeline. Other words get seeded Gaussian ones."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np
import numpy.typing as npt

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.text.languages import load_pipeline
from corpus_stats.workspace.files import File

DEFAULT = "en_core_web_lg"
#: The first rows of a table set the spread of its Gaussian vectors.
_ROWS_FOR_SCALE = 10_000

Array = npt.NDArray[np.float32]


@dataclass(frozen=True)
class Vectors:
    """A table of vectors and the hash of its content. Only the hash goes into a stage's key."""

    source: str
    sha256: str
    #: A text file, so that a job can tell if it changes while it is being read.
    file: File | None = field(default=None, compare=False)

    @classmethod
    def at(cls, source: str | None) -> Self:
        source = source or DEFAULT
        path = Path(source).expanduser()
        if path.exists():
            source = str(path.absolute())
        elif not source.isidentifier():
            raise CorpusStatsError(
                f"There are no vectors at {source}. Give {option('vectors')} a GloVe text file, or "
                f"a spaCy pipeline such as {DEFAULT}."
            )
        if path.is_file():
            file = File.at(Path(source))
            return cls(source, file.sha256, file)
        return cls(source, _pipeline_vectors(source)[1])

    def cache_key(self) -> File | str:
        return self.file or self.sha256

    def table(self, words: Sequence[str]) -> Array:
        """A row for each word: its own vector, else its lower case's, else a Gaussian one."""
        known, sample = self._read(words)
        scale = sample.std(dtype=np.float64)
        table = np.empty((len(words), sample.shape[1]), dtype=np.float32)
        for row, word in zip(table, words, strict=True):
            vector = known.get(word, known.get(word.lower()))
            row[:] = _gaussian(word.lower(), len(row)) * scale if vector is None else vector
        return table

    def lacking(self, words: Sequence[str]) -> set[str]:
        """The words that get a Gaussian vector."""
        known = self._read(words)[0]
        return {word for word in words if word not in known and word.lower() not in known}

    def _read(self, words: Sequence[str]) -> tuple[dict[str, Array], Array]:
        read = _from_text if Path(self.source).is_file() else _from_pipeline
        return read(self.source, {form for word in words for form in (word, word.lower())})


def _gaussian(word: str, width: int) -> npt.NDArray[np.float64]:
    # RandomState's stream is frozen, so a saved model sees the same vector under any NumPy.
    seed = np.frombuffer(hashlib.sha256(word.encode()).digest(), dtype="<u4")
    return np.random.RandomState(seed).standard_normal(width)


@lru_cache(maxsize=1)
def _pipeline_vectors(source: str) -> tuple[Any, str]:
    vectors = load_pipeline(source).vocab.vectors
    if not vectors.n_keys > 0:
        raise CorpusStatsError(f"{source} has no word vectors. Give {option('vectors', DEFAULT)}.")
    digest = hashlib.sha256(np.ascontiguousarray(vectors.data).data)
    digest.update(np.array(sorted(vectors.key2row.items()), dtype="<u8").data)
    return vectors, digest.hexdigest()


def _from_pipeline(source: str, wanted: set[str]) -> tuple[dict[str, Array], Array]:
    vectors = _pipeline_vectors(source)[0]
    rows = {word: vectors.find(key=word) for word in wanted}
    known = {word: vectors.data[row] for word, row in rows.items() if row >= 0}
    return known, np.asarray(vectors.data[:_ROWS_FOR_SCALE])


def _from_text(source: str, wanted: set[str]) -> tuple[dict[str, Array], Array]:
    first = next(_lines(source), (1, "", b""))
    width = len(first[2].split())

    def parsed(number: int, numbers: bytes) -> Array | None:
        fields = numbers.split()
        try:
            vector = np.array(fields[-width:], dtype=np.float32)
        except ValueError:
            vector = np.empty(0, dtype=np.float32)
        if not width or len(vector) < width or not np.isfinite(vector).all():
            raise CorpusStatsError(
                f"{source}, line {number}: expected a word and then its numbers, as in a GloVe "
                "text file. Unpack an archive first."
            )
        # GloVe's largest file has a few entries with spaces, such as ". . .", which no token has.
        return vector if len(fields) == width else None

    parsed(first[0], first[2])
    head = [parsed(n, numbers) for n, _, numbers in islice(_lines(source), _ROWS_FOR_SCALE)]
    known: dict[str, Array] = {}
    for number, word, numbers in _lines(source):
        if word in wanted and (vector := parsed(number, numbers)) is not None:
            known.setdefault(word, vector)
    return known, np.stack([vector for vector in head if vector is not None])


def _lines(source: str) -> Iterator[tuple[int, str, bytes]]:
    with Path(source).open("rb") as stream:
        for number, line in enumerate(stream, 1):
            word, _, numbers = line.partition(b" ")
            # word2vec's and fastText's text files open with their shape.
            header = number == 1 and word.isdigit() and numbers.strip().isdigit()
            if not header and not line.isspace():
                yield number, word.decode("utf-8", errors="replace"), numbers
