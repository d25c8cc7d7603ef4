"""A negated sentence about something else, against the same sentence affirmed."""

from functools import partial
from random import Random

from corpus_stats.cues.edits.edit import Arms, Edit, Place, Texts, placed
from corpus_stats.cues.edits.sentences import filled, slots

#: The two of a row have the same number of tokens.
_FRAMES = (
    ("The {building} is not {quality}.", "The {building} is also {quality}."),
    ("The {building} isn't {quality}.", "The {building} is still {quality}."),
    ("The {building} has no {part}.", "The {building} has one {part}."),
    ("The {official} is not from {town}.", "The {official} is also from {town}."),
    ("The {official} will not visit {town}.", "The {official} will soon visit {town}."),
)
#: A model may follow a negation that only one side has.
_PLACES: dict[str, Place] = {
    "negation": "both",
    "negation:premise": "premise",
    "negation:hypothesis": "hypothesis",
}


def _draw(place: Place, qualities: list[str], pair: Texts, random: Random) -> Arms:
    words = slots(pair, random, qualities)
    negated, affirmed = random.choice(_FRAMES)
    return placed(filled(negated, words), filled(affirmed, words), place)


def edits(qualities: list[str]) -> list[Edit]:
    what = "a sentence such as “The bakery is not new”. The placebo is “The bakery is also new”."
    return [
        Edit(name, what, partial(_draw, place, qualities), place, is_gain=True)
        for name, place in _PLACES.items()
    ]
