"""Cues from WordNet's antonyms."""

import numpy as np
import polars as pl

from corpus_stats.cues.cue import Cue, Marks, pair_evidence
from corpus_stats.cues.shard import Shard, among, distinct, having, pair_keys
from corpus_stats.schema import CONTRADICTION, SIDES, Side
from corpus_stats.text import wordnet
from corpus_stats.text.vocabulary import Form

# Function words to which WordNet gives antonyms, some through a rare sense: "be" and "differ".
FUNCTION_WORDS = frozenset(
    """a all am an any are as at be been being by did do does doing done down each for had has have
    having he her here him his i in is it its no none not off on out over she some that the there
    these they this those to under up us was we were with without yes you 's""".split()
)


def _with_antonyms(shard: Shard, form: Form) -> dict[str, int]:
    """The id of each text that WordNet may have an antonym for."""
    lower = shard.vocabulary["lower_text" if form == "token" else "word_text"]
    ids = shard.vocabulary[form].filter(lower.is_in(wordnet.spellings().implode()))
    return dict(zip(shard.texts(ids, form).to_list(), ids.to_list(), strict=True))


def _among(shard: Shard, side: Side, form: Form, ids: pl.Series) -> pl.DataFrame:
    """These words of a side as pair and id, each once, since a join would multiply repeats."""
    wanted = shard.vocabulary["token"].is_in(ids.implode())
    return distinct(having(shard.once(side, form), wanted))


def _evidence(shard: Shard, found: pl.DataFrame, form: Form) -> pl.DataFrame:
    one, other = (pl.lit(shard.texts(found[column], form)) for column in ("id", "other"))
    return found.select("pair", pair_evidence(one, other)).sort("pair", "evidence")


def _antonym(shard: Shard) -> pl.DataFrame:
    ids = shard.ids("token")
    links = pl.DataFrame(
        [
            (token, ids[antonym])
            for text, token in _with_antonyms(shard, "token").items()
            for antonym in wordnet.antonyms(text)
            if antonym in ids
        ],
        schema={"id": pl.UInt32, "other": pl.UInt32},
        orient="row",
    )
    hypothesis = shard.with_owner(_among(shard, "hypothesis", "token", links["other"]))
    hypothesis = hypothesis.rename({"id": "other"})
    opposed = _among(shard, "premise", "token", links["id"]).rename({"pair": "owner"})
    found = opposed.join(links, on="id").join(hypothesis, on=["owner", "other"])
    return _evidence(shard, found, "token")


def _antonym_strict(shard: Shard) -> pl.DataFrame:
    words = {w: i for w, i in _with_antonyms(shard, "word").items() if w not in FUNCTION_WORDS}
    index: dict[tuple[str, str], int] = {}
    readings = [
        (i, index.setdefault(sense, len(index)))
        for word, i in words.items()
        for sense in wordnet.senses(word)
    ]
    links = pl.DataFrame(
        [
            (i, index[o])
            for sense, i in index.items()
            for o in wordnet.opposites(sense)
            if o in index
        ],
        schema={"sense": pl.UInt32, "opposite": pl.UInt32},
        orient="row",
    )
    senses = pl.DataFrame(readings, schema={"id": pl.UInt32, "sense": pl.UInt32}, orient="row")
    senses = senses.join(links, on="sense", how="semi")

    premise, hypothesis = (
        _among(shard, side, "word", senses["id"]).join(senses, on="id") for side in SIDES
    )
    facing = shard.with_owner(hypothesis).rename({"id": "other", "sense": "opposite"})
    found = premise.rename({"pair": "owner"}).join(links, on="sense")
    found = found.join(facing, on=["owner", "opposite"]).filter(pl.col("id") != pl.col("other"))
    in_premise, in_hypothesis = (np.sort(pair_keys(f, id_="sense")) for f in (premise, hypothesis))
    on_both_sides = found.filter(
        among(pair_keys(found, "pair", "sense"), in_hypothesis)
        & among(pair_keys(found, "owner", "opposite"), in_premise)
    )
    return _evidence(
        shard, found.join(on_both_sides, on=["pair", "id", "other"], how="anti"), "word"
    )


ANTONYM = Cue(
    "antonym",
    "The hypothesis has a WordNet antonym of a premise word, or of any of its synonyms.",
    _antonym,
    origin="paper",
    label=CONTRADICTION,
    needs_english=True,
    compares_sides=True,
    marks=Marks(forms=("token",), paired=True),
)
ANTONYM_STRICT = Cue(
    "antonym_strict",
    "The sides have content words that are direct antonyms, in any inflection, and not both on "
    "both sides.",
    _antonym_strict,
    marks=Marks(paired=True),
    needs_english=True,
    compares_sides=True,
)
