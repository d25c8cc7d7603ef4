"""The lower-cased unigrams and bigrams of a shard, each counted once a pair."""

import zlib
from dataclasses import dataclass

import numpy as np
import polars as pl

from corpus_stats.cues.shard import Shard, among
from corpus_stats.errors import CorpusStatsError
from corpus_stats.schema import Side


@dataclass(frozen=True)
class Ngrams:
    """Occurrence i is of n-gram `ngram[i]` in the shard's row `row[i]`.

    N-gram j is the tokens `first[j]` and `second[j]`, where the second is -1 in a unigram.
    """

    ngram: np.ndarray
    row: np.ndarray
    first: np.ndarray
    second: np.ndarray

    def texts(self, shard: Shard) -> pl.Series:
        second = pl.Series(self.second).replace(-1, None)
        words = {"first": pl.Series(self.first), "second": second}
        frame = pl.DataFrame({name: shard.texts(ids, "lower") for name, ids in words.items()})
        return frame.select(ngram=pl.concat_str(pl.all(), separator=" ", ignore_nulls=True))[
            "ngram"
        ]

    def hashes(self, shard: Shard) -> np.ndarray:
        """A number for each n-gram that is the same in every shard, on every machine."""
        words = stable_hashes(shard.vocabulary["lower_text"])
        second = np.where(self.second < 0, 0, words[self.second] * 2 + 1)
        mixed: np.ndarray = (words[self.first] * 1_000_003 + second) % 2_147_483_647
        return mixed


def stable_hashes(texts: pl.Series) -> np.ndarray:
    """Polars' own hash may change between its releases, and a result must not."""
    return np.fromiter(map(zlib.crc32, texts.cast(pl.Binary).to_list()), np.int64, len(texts))


def _keys(shard: Shard, side: Side) -> np.ndarray:
    """Each distinct (n-gram, row) as one integer, in order."""
    tokens, size, rows = shard.side(side, "lower"), len(shard.vocabulary), len(shard.features)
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


def _unpacked(shard: Shard, keys: np.ndarray) -> Ngrams:
    rows, size = len(shard.features), len(shard.vocabulary)
    code = keys // rows
    starts = _starts(code)
    first, second = np.divmod(code[starts], size + 1)
    return Ngrams(np.cumsum(starts) - 1, keys - code * rows, first, second - 1)


def hypothesis_ngrams(shard: Shard) -> Ngrams:
    return _unpacked(shard, _keys(shard, "hypothesis"))


def ngrams_by_side(shard: Shard, compare_sides: bool) -> dict[str, Ngrams]:
    premise, hypothesis = _keys(shard, "premise"), _keys(shard, "hypothesis")
    keys = {"premise": premise, "hypothesis": hypothesis}
    if compare_sides:
        keys["hypothesis_new"] = hypothesis[~among(hypothesis, premise)]
    return {side: _unpacked(shard, found) for side, found in keys.items()}
