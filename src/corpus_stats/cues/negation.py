"""Cues from negation words."""

import polars as pl

from corpus_stats.cues.cue import Cue, Marks, phrase_hits
from corpus_stats.cues.shard import Shard, having
from corpus_stats.schema import CONTRADICTION, SIDES

NEGATIONS = ("no", "not", "n't")
_KIN = "never nobody no-one noone nothing none nowhere neither nor"
_WITHOUT_APOSTROPHE = (
    "aint arent cant couldnt didnt doesnt dont hasnt havent isnt wasnt werent wont"
)
BROAD_NEGATIONS = frozenset([*NEGATIONS, *_KIN.split(), *_WITHOUT_APOSTROPHE.split()])


def _negation(shard: Shard) -> pl.DataFrame:
    wanted = shard.vocabulary["text"].is_in(NEGATIONS)
    premise, hypothesis = (having(shard.once(side, "token"), wanted) for side in SIDES)
    found = pl.concat([shard.spread(premise), hypothesis])
    return found.select("pair", evidence=shard.texts(found["id"], "token"))


def _negation_broad(shard: Shard) -> pl.DataFrame:
    words = [[word] for word in sorted(BROAD_NEGATIONS)]
    return one_sided(*(phrase_hits(shard, side, words, "word") for side in SIDES))


def one_sided(premise: pl.DataFrame, hypothesis: pl.DataFrame) -> pl.DataFrame:
    """The rows of the pairs that are in just one of two frames."""
    return pl.concat(
        one.join(other, on="pair", how="anti", maintain_order="left")
        for one, other in ((premise, hypothesis), (hypothesis, premise))
    )


NEGATION = Cue(
    "negation",
    "Either sentence has the token no, not or n't, in lower case.",
    _negation,
    origin="paper",
    label=CONTRADICTION,
    needs_english=True,
    marks=Marks(forms=("token",)),
)
NEGATION_BROAD = Cue(
    "negation_broad",
    "Just one sentence has a negation, in any letter case: no, not, n't, never, nobody, nothing, "
    "none and their kin.",
    _negation_broad,
    needs_english=True,
)
