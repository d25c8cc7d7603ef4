"""Cues for long premises, as in fact checking, where the paper's fire nearly always or never."""

import numpy as np
import polars as pl

from corpus_stats.cues.cue import Cue, Marks
from corpus_stats.cues.negation import BROAD_NEGATIONS, one_sided
from corpus_stats.cues.shard import Shard, among, distinct, having, pair_keys
from corpus_stats.text.vocabulary import in_form, sentence_ends

HIGH_SHARE, LOW_SHARE = 0.8, 0.5
CLOSE = 0.6


def _claim_words(shard: Shard) -> pl.DataFrame:
    """The hypothesis's distinct words, whether the premise has each, and the share that it has."""
    words = having(shard.once("hypothesis", "word"), shard.vocabulary["is_word"])
    words = words.unique(maintain_order=True)
    words = words.with_columns(
        covered=shard.in_premise(words, shard.once("premise", "word")),
        evidence=shard.texts(words["id"], "word"),
    )
    return words.with_columns(share=pl.col("covered").mean().over("pair"))


def _high_coverage(shard: Shard) -> pl.DataFrame:
    words = shard.shared(_claim_words).filter("covered", pl.col("share") >= HIGH_SHARE)
    return words.select("pair", "evidence")


def _low_coverage(shard: Shard) -> pl.DataFrame:
    words = shard.shared(_claim_words).filter(~pl.col("covered"), pl.col("share") < LOW_SHARE)
    return words.select("pair", "evidence")


def _sentences(shard: Shard) -> pl.DataFrame:
    """The owners' premises as pair, id, sentence (of the shard) and its number in the premise."""
    tokens = shard.once("premise", "token")
    ends = sentence_ends(shard.vocabulary).gather(tokens["id"])
    opens = tokens["pair"] != tokens["pair"].shift(1)
    sentence = (opens | (ends.shift(1) & ~ends)).fill_null(False).cum_sum()
    numbered = tokens.with_columns(sentence=sentence, opens=opens.fill_null(True))
    opening = pl.when("opens").then("sentence").forward_fill()
    numbered = numbered.with_columns(number=pl.col("sentence") - opening + 1).drop("opens")
    return having(in_form(numbered, shard.vocabulary, "word"), shard.vocabulary["is_word"])


def _best_sentences(shard: Shard) -> pl.DataFrame:
    """For each pair whose sides share a word: its best sentence, that one's number, and overlap."""
    from scipy import sparse

    premises, claims = shard.shared(_sentences), shard.shared(_claim_words)
    # A column is one word of one premise, so a claim meets only its own premise's sentences.
    columns = pair_keys(distinct(premises))
    covered = shard.with_owner(claims.filter("covered"))
    first, n_sentences = shard.owners["pair"][0], premises["sentence"].to_numpy().max(initial=0) + 1

    def matrix(rows: pl.Series, keys: np.ndarray, height: int) -> sparse.csr_array:
        cells = (rows.to_numpy(), np.searchsorted(columns, keys))
        has = sparse.csr_array((np.ones(len(keys), bool), cells), shape=(height, len(columns)))
        return has.astype(np.int32)

    by_claim = matrix(covered["pair"] - first, pair_keys(covered, "owner"), len(shard.owners))
    by_sentence = matrix(premises["sentence"], pair_keys(premises), n_sentences)
    shared = (by_claim @ by_sentence.T).tocsr().sorted_indices().tocoo()
    sizes = np.bincount((claims["pair"] - first).to_numpy(), minlength=len(shard.owners))
    overlap = 2 * shared.data / (sizes[shared.row] + np.diff(by_sentence.indptr)[shared.col])
    best = (
        pl.DataFrame({"pair": shared.row + first, "sentence": shared.col, "overlap": overlap})
        .cast({"pair": pl.UInt32, "sentence": pl.UInt32})
        .filter(pl.col("overlap") == pl.col("overlap").max().over("pair"))
        .unique("pair", keep="first", maintain_order=True)
    )
    at = np.searchsorted(premises["sentence"].to_numpy(), best["sentence"].to_numpy())
    return best.with_columns(place="sentence " + premises["number"].gather(at).cast(pl.String))


def _in_best(best: pl.DataFrame, words: pl.DataFrame) -> pl.DataFrame:
    """Evidence that starts by saying which sentence it is about."""
    places = best.join(words, on="pair", how="semi").select("pair", evidence="place")
    return pl.concat([places, words.select("pair", "evidence")])


def _sentence_overlap(shard: Shard) -> pl.DataFrame:
    best = shard.shared(_best_sentences).filter(pl.col("overlap") >= CLOSE)
    words = shard.shared(_claim_words).join(best, on="pair", maintain_order="left")
    premises = shard.shared(_sentences).filter(pl.col("sentence").is_in(best["sentence"].implode()))
    there = among(pair_keys(words, "sentence"), np.sort(pair_keys(premises, "sentence")))
    return _in_best(best, words.filter(there))


def _sentence_negation(shard: Shard) -> pl.DataFrame:
    negates = shard.vocabulary["word_text"].is_in(BROAD_NEGATIONS)
    best = shard.shared(_best_sentences)
    premises = having(shard.shared(_sentences), negates).drop("pair").unique(maintain_order=True)
    premise = best.join(premises, on="sentence", maintain_order="left_right").select("pair", "id")
    hypothesis = having(shard.once("hypothesis", "word"), negates).join(
        best, on="pair", how="semi", maintain_order="left"
    )
    words = one_sided(premise, hypothesis)
    return _in_best(best, words.with_columns(evidence=shard.texts(words["id"], "word")))


HIGH_COVERAGE = Cue(
    "high_coverage",
    f"The premise has at least {HIGH_SHARE:.0%} of the hypothesis's distinct words.",
    _high_coverage,
    compares_sides=True,
)
LOW_COVERAGE = Cue(
    "low_coverage",
    f"The premise has under {LOW_SHARE:.0%} of the hypothesis's distinct words.",
    _low_coverage,
    compares_sides=True,
    marks=Marks("hypothesis"),
)
SENTENCE_OVERLAP = Cue(
    "sentence_overlap",
    f"The hypothesis and the premise's best-matching sentence share at least {CLOSE:.0%} of their "
    "distinct words.",
    _sentence_overlap,
    compares_sides=True,
    marks=Marks(in_sentence=True),
)
SENTENCE_NEGATION = Cue(
    "sentence_negation",
    "Just one of the hypothesis and the premise's best-matching sentence has a negation.",
    _sentence_negation,
    needs_english=True,
    compares_sides=True,
    marks=Marks(in_sentence=True),
)
