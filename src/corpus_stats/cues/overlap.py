"""The overlap rate, and the cues that follow from which words the two sides share."""

import numpy as np
import polars as pl

from corpus_stats.cues.cue import Cue, Marks
from corpus_stats.cues.shard import Shard, having, packed
from corpus_stats.schema import CONTRADICTION, SIDES
from corpus_stats.text.ragged import Ragged
from corpus_stats.text.vocabulary import in_form

HIGH = 0.8


def overlap_rate(premises: Ragged, which: np.ndarray, hypotheses: Ragged) -> pl.Series:
    """The share of both sides' tokens that the other side has too. NULL if a side is empty.

    The rows hold ids of lower-cased tokens. Hypothesis i goes with premise `which[i]`.
    """
    known, times_known = _counted(premises)
    claimed, times_claimed = _counted(hypotheses)
    row = claimed >> 32
    sought = packed(which[row], claimed & 0xFFFFFFFF)
    at = np.searchsorted(known, sought)
    meet = np.flatnonzero(np.append(known, -1)[at] == sought)
    tokens = times_known[at[meet]] + times_claimed[meet]
    shared = np.bincount(row[meet], weights=tokens, minlength=len(which))
    first, second = premises.lengths[which], hypotheses.lengths
    undefined = np.full(len(which), np.nan)
    rate = np.divide(shared, first + second, out=undefined, where=first * second > 0)
    return pl.Series("overlap", rate, nan_to_null=True)


def _counted(texts: Ragged) -> tuple[np.ndarray, np.ndarray]:
    """Each distinct row and id as one integer, in order, and how often it occurs."""
    return np.unique(packed(texts.rows(), texts.values), return_counts=True)


def _high_overlap(shard: Shard) -> pl.DataFrame:
    high = shard.owners.filter(shard.features["overlap"] >= HIGH)
    premise = shard.once("premise", "token").filter(pl.col("pair").is_in(high["owner"].implode()))
    hypothesis = shard.once("hypothesis", "token")
    hypothesis = hypothesis.filter(pl.col("pair").is_in(high["pair"].implode()))
    premise, hypothesis = (in_form(f, shard.vocabulary, "lower") for f in (premise, hypothesis))
    shared = hypothesis.filter(shard.in_premise(hypothesis, premise))
    return shared.select("pair", evidence=shard.texts(shared["id"], "lower"))


def _contained(shard: Shard) -> pl.DataFrame:
    """The pairs whose premise has all of the hypothesis's words, leaving out punctuation.

    Each side has its words in order, and sorted, as one string. Pairs share their premise's.
    """
    premise, hypothesis = (
        having(shard.once(side, "word"), shard.vocabulary["is_word"]) for side in SIDES
    )
    with_new_word = hypothesis["pair"].filter(~shard.in_premise(hypothesis, premise)).unique()
    hypothesis = hypothesis.filter(~pl.col("pair").is_in(with_new_word.implode()))
    owners = shard.with_owner(hypothesis)["owner"].unique()
    premise = premise.filter(pl.col("pair").is_in(owners.implode()))

    def listed(tokens: pl.DataFrame) -> pl.DataFrame:
        texts = tokens.select("pair", words=shard.texts(tokens["id"], "word"))
        words = pl.col("words")
        run, bag = " " + words.list.join(" ") + " ", words.list.sort().list.join(" ")
        return texts.group_by("pair").agg(words).with_columns(run=run, bag=bag)

    premises = listed(premise).select(owner="pair", premise_run="run", premise_bag="bag")
    return shard.with_owner(listed(hypothesis)).join(premises, on="owner")


def _with_hypothesis_words(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.select("pair", evidence="words").explode("evidence")


def _lexical_overlap(shard: Shard) -> pl.DataFrame:
    return _with_hypothesis_words(shard.shared(_contained))


def _subsequence(shard: Shard) -> pl.DataFrame:
    within = pl.col("premise_run").str.contains(pl.col("run"), literal=True)
    runs = shard.shared(_contained).filter(within)
    return runs.select("pair", evidence=pl.col("words").list.join(" "))


def _same_words(shard: Shard) -> pl.DataFrame:
    same = pl.col("premise_bag") == pl.col("bag")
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
