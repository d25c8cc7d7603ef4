"""The lower-cased unigrams and bigrams of a shard, each counted once a pair."""

import zlib
from dataclasses import dataclass

import numpy as np
import polars as pl

from corpus_stats.cues.shard import Shard, among
from corpus_stats.errors import CorpusStatsError
from corpus_stats.schema import Side
from corpus_stats.text.vocabulary import Form


@dataclass(frozen=True)
class Ngrams:
    """Occurrence i is of n-gram `ngram[i]` in the shard's row `row[i]`.

    N-gram j is the tokens `first[j]` and `second[j]`, where the second is -1 in a unigram.
    """

    ngram: np.ndarray
    row: np.ndarray
    first: np.ndarray
    second: np.ndarray
    form: Form

    def texts(self, shard: Shard) -> pl.Series:
        second = pl.Series(self.second).replace(-1, None)
        words = {"first": pl.Series(self.first), "second": second}
        frame = pl.DataFrame({name: shard.texts(ids, self.form) for name, ids in words.items()})
        return frame.select(ngram=pl.concat_str(pl.all(), separator=" ", ignore_nulls=True))[
            "ngram"
        ]

    def keys(self, words: np.ndarray) -> np.ndarray:
        """64 bits for each n-gram, from its words' `stable_ids`: the same in every shard."""
        return mixed(mixed(words)[self.first] + np.append(words, 0).astype(np.uint64)[self.second])

    def hashes(self, words: np.ndarray) -> np.ndarray:
        """A linear model's feature for each n-gram, from its words' `stable_hashes`."""
        second = np.where(self.second < 0, 0, words[self.second] * 2 + 1)
        return np.asarray((words[self.first] * 1_000_003 + second) % 2_147_483_647)


def stable_hashes(texts: pl.Series) -> np.ndarray:
    """Polars' own hash may change between its releases, and a result must not."""
    return _checksums(texts.cast(pl.Binary).to_list())


def stable_ids(texts: pl.Series) -> np.ndarray:
    """63 bits for each text, so that two all but never share them. The top 32 are its hash."""
    data = texts.cast(pl.Binary).to_list()
    return np.asarray(_checksums(data) << 31 | _checksums([text[::-1] for text in data]) >> 1)


def mixed(numbers: np.ndarray) -> np.ndarray:
    """SplitMix64's scrambling: numbers that are alike in any way come out unalike."""
    x = numbers.astype(np.uint64)
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9
    x = (x ^ x >> 27) * 0x94D049BB133111EB
    return np.asarray(x ^ x >> 31)


def _checksums(texts: list[bytes]) -> np.ndarray:
    return np.fromiter(map(zlib.crc32, texts), np.int64, len(texts))


def _keys(shard: Shard, side: Side, form: Form) -> np.ndarray:
    """Each distinct (n-gram, row) as one integer, in order."""
    tokens, size, rows = shard.side(side, form), len(shard.vocabulary), len(shard.features)
    if (size + 1) ** 2 * rows >= 2**63:
        raise CorpusStatsError("A shard has too many distinct words. Lower shard_rows in a study.")
    row = tokens["pair"].to_numpy().astype(np.int64) - shard.features["pair"][0]
    word = tokens["id"].to_numpy().astype(np.int64)
    unigrams = word * ((size + 1) * rows) + row
    bigrams = (unigrams[:-1] + (word[1:] + 1) * rows)[row[:-1] == row[1:]]
    keys = np.concatenate([unigrams, bigrams])
    keys.sort()
    return np.asarray(keys[_starts(keys)])


def _starts(ordered: np.ndarray) -> np.ndarray:
    starts = np.ones(len(ordered), bool)
    starts[1:] = ordered[1:] != ordered[:-1]
    return starts


def _unpacked(shard: Shard, keys: np.ndarray, form: Form) -> Ngrams:
    rows, size = len(shard.features), len(shard.vocabulary)
    code = keys // rows
    starts = _starts(code)
    first, second = np.divmod(code.compress(starts), size + 1)
    ngram = np.cumsum(starts, dtype=np.int32) - 1
    return Ngrams(ngram, keys - code * rows, first, second - 1, form)


def hypothesis_ngrams(shard: Shard) -> Ngrams:
    return _unpacked(shard, _keys(shard, "hypothesis", "lower"), "lower")


def ngrams_by_side(shard: Shard, compare_sides: bool, form: Form = "word") -> dict[str, Ngrams]:
    premise, hypothesis = _keys(shard, "premise", form), _keys(shard, "hypothesis", form)
    keys = {"premise": premise, "hypothesis": hypothesis}
    if compare_sides:
        keys["hypothesis_new"] = hypothesis[~among(hypothesis, premise)]
    return {side: _unpacked(shard, found, form) for side, found in keys.items()}
