"""A negated sentence about something else, against the same sentence affirmed."""

from functools import partial
from random import Random

from corpus_stats.cues.edits.edit import WHERE, Arms, Edit, Place, Texts, placed
from corpus_stats.cues.edits.sentences import filled, slots

#: The two of a row have the same number of tokens.
_FRAMES = (
    ("The {building} is not {quality}.", "The {building} is also {quality}."),
    ("The {building} isn't {quality}.", "The {building} is still {quality}."),
    ("The {building} has no {part}.", "The {building} has one {part}."),
    ("The {official} is not from {town}.", "The {official} is also from {town}."),
    ("The {official} will not visit {town}.", "The {official} will soon visit {town}."),
)


def _draw(place: Place, pair: Texts, random: Random) -> Arms:
    words = slots(pair, random)
    negated, affirmed = random.choice(_FRAMES)
    return placed(filled(negated, words), filled(affirmed, words), place)


def _edit(name: str, place: Place) -> Edit:
    what = "a sentence such as “The bakery is not new”. The placebo is “The bakery is also new”."
    return Edit(name, f"{WHERE[place]} {what}", partial(_draw, place), place)


#: A model may follow a negation that only one side has.
EDITS = [
    _edit("negation", "both"),
    _edit("negation:premise", "premise"),
    _edit("negation:hypothesis", "hypothesis"),
]
