"""Cues from WordNet's antonyms."""

import polars as pl

from corpus_stats.cues.cue import Cue, Marks, pair_evidence
from corpus_stats.cues.shard import Shard
from corpus_stats.schema import CONTRADICTION, Side
from corpus_stats.text import wordnet

# Function words to which WordNet gives antonyms, some through a rare sense: "be" and "differ".
_FUNCTION_WORDS = frozenset(
    """a all am an any are as at be been being by did do does doing done down each for had has have
    having he her here him his i in is it its no none not off on out over she some that the there
    these they this those to under up us was we were with without yes you 's""".split()
)


def _antonym(shard: Shard) -> pl.DataFrame:
    texts = shard.vocabulary["text"].to_list()
    ids = {text: token for token, text in enumerate(texts)}
    links = pl.DataFrame(
        [
            (token, ids[antonym])
            for token, text in enumerate(texts)
            for antonym in wordnet.antonyms(text)
            if antonym in ids
        ],
        schema={"id": pl.UInt32, "other": pl.UInt32},
        orient="row",
    )
    hypothesis = shard.side("hypothesis", "token").rename({"id": "other"})
    hypothesis = hypothesis.filter(pl.col("other").is_in(links["other"].implode()))
    found = (
        shard.side("premise", "token")
        .join(links, on="id")
        .join(hypothesis, on=["pair", "other"], how="semi")
    )
    one, other = (pl.lit(shard.texts(found[column], "token")) for column in ("id", "other"))
    return found.select("pair", pair_evidence(one, other)).sort("pair", "evidence")


def _antonym_strict(shard: Shard) -> pl.DataFrame:
    words = {word: i for word, i in shard.ids("word").items() if word not in _FUNCTION_WORDS}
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

    def read(side: Side) -> pl.DataFrame:
        return shard.side(side, "word").join(senses, on="id")

    premise, hypothesis = read("premise"), read("hypothesis")
    facing = hypothesis.rename({"id": "other", "sense": "opposite"})
    found = premise.join(links, on="sense").join(facing, on=["pair", "opposite"])
    on_both_sides = found.join(hypothesis, on=["pair", "sense"], how="semi").join(
        premise, left_on=["pair", "opposite"], right_on=["pair", "sense"], how="semi"
    )
    found = found.join(on_both_sides, on=["pair", "id", "other"], how="anti")
    found = found.filter(pl.col("id") != pl.col("other"))
    one, other = (pl.lit(shard.texts(found[column], "word")) for column in ("id", "other"))
    return found.select("pair", pair_evidence(one, other)).sort("pair", "evidence")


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
