"""The overlap rate, and the cues that follow from which words the two sides share."""

import numpy as np
import polars as pl

from corpus_stats.cues.cue import Cue, Marks
from corpus_stats.cues.shard import Shard, found_in, pair_keys
from corpus_stats.schema import CONTRADICTION, Side

HIGH = 0.8


def overlap_rate(premise: pl.DataFrame, hypothesis: pl.DataFrame, n_pairs: int) -> pl.Series:
    """The share of both sides' tokens that the other side has too. NULL if a side is empty.

    Each frame has a row of pair (from 0) and id for each lower-cased token.
    """
    # One sort brings each word's tokens together, the premise's before the hypothesis's.
    keys = np.concatenate([pair_keys(premise) << 1, pair_keys(hypothesis) << 1 | 1])
    keys.sort()
    meet = np.flatnonzero((keys[1:] ^ keys[:-1]) == 1)
    tokens = np.searchsorted(keys, keys[meet + 1], "right") - np.searchsorted(keys, keys[meet])
    shared = np.bincount(keys[meet] >> 33, weights=tokens, minlength=n_pairs)
    first, second = (
        np.bincount(side["pair"].to_numpy(), minlength=n_pairs) for side in (premise, hypothesis)
    )
    rate = np.divide(shared, first + second, out=np.full(n_pairs, np.nan), where=first * second > 0)
    return pl.Series("overlap", rate, nan_to_null=True)


def _high_overlap(shard: Shard) -> pl.DataFrame:
    high = shard.features.filter(pl.col("overlap") >= HIGH)["pair"].cast(pl.UInt32).implode()
    premise = shard.side("premise", "token").filter(pl.col("pair").is_in(high))
    hypothesis = shard.side("hypothesis", "token").filter(pl.col("pair").is_in(high))
    premise, hypothesis = (
        frame.with_columns(id=shard.vocabulary["lower"].gather(frame["id"]))
        for frame in (premise, hypothesis)
    )
    shared = hypothesis.filter(found_in(hypothesis, premise))
    return shared.select("pair", evidence=shard.texts(shared["id"], "lower"))


def _contained(shard: Shard) -> pl.DataFrame:
    """Both sides' words, without punctuation, where the premise has all of the hypothesis's."""

    def words(side: Side) -> pl.DataFrame:
        tokens = shard.side(side, "word")
        return tokens.filter(shard.vocabulary["is_word"].gather(tokens["id"]))

    def listed(frame: pl.DataFrame, side: Side) -> pl.DataFrame:
        texts = frame.select("pair", shard.texts(frame["id"], "word").alias(side))
        return texts.group_by("pair").agg(side)

    premise, hypothesis = words("premise"), words("hypothesis")
    with_new_word = hypothesis.filter(~found_in(hypothesis, premise))
    hypothesis = hypothesis.join(with_new_word, on="pair", how="anti", maintain_order="left")
    premise = premise.join(hypothesis, on="pair", how="semi", maintain_order="left")
    return listed(premise, "premise").join(listed(hypothesis, "hypothesis"), on="pair")


def _with_hypothesis_words(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.select("pair", evidence="hypothesis").explode("evidence")


def _lexical_overlap(shard: Shard) -> pl.DataFrame:
    return _with_hypothesis_words(shard.shared(_contained))


def _subsequence(shard: Shard) -> pl.DataFrame:
    premise, hypothesis = (
        " " + pl.col(side).list.join(" ") + " " for side in ("premise", "hypothesis")
    )
    runs = shard.shared(_contained).filter(premise.str.contains(hypothesis, literal=True))
    return runs.select("pair", evidence=pl.col("hypothesis").list.join(" "))


def _same_words(shard: Shard) -> pl.DataFrame:
    same = pl.col("premise").list.sort() == pl.col("hypothesis").list.sort()
    return _with_hypothesis_words(shard.shared(_contained).filter(same))


HIGH_OVERLAP = Cue(
    "high_overlap",
    f"The overlap rate is at least {HIGH}.",
    _high_overlap,
    origin="paper",
    label=CONTRADICTION,
    direction="against",
    compares_sides=True,
    marks=Marks(forms=("lower",)),
)
LEXICAL_OVERLAP = Cue(
    "lexical_overlap",
    "Every word of the hypothesis is in the premise.",
    _lexical_overlap,
    compares_sides=True,
)
SUBSEQUENCE = Cue(
    "subsequence",
    "The hypothesis's words are a contiguous run in the premise.",
    _subsequence,
    compares_sides=True,
    marks=Marks(skips_punctuation=True),
)
SAME_WORDS = Cue(
    "same_words", "Both sides have the same bag of words.", _same_words, compares_sides=True
)
