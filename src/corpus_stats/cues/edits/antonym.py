"""Opposites that are said of two different things, and so contradict nothing."""

from collections.abc import Sequence
from functools import partial
from random import Random

from corpus_stats.cues.edits.edit import Arms, Edit, Texts, stems
from corpus_stats.cues.edits.word_classes import QUOTED

#: The first thing, its quality, a placebo for that quality, the second thing, and the opposite.
_ROWS = [
    row.split()
    for row in (
        "tea hot sweet soup cold",
        "cellar wet dusty attic dry",
        "exam easy oral essay difficult",
        "kettle full dented teapot empty",
        "ticket cheap valid hotel expensive",
        "pillow soft striped mattress hard",
        "canal wide muddy tunnel narrow",
        "lake deep salty pond shallow",
        "carpet clean woven curtain dirty",
        "parcel heavy fragile envelope light",
        "cable strong coiled hinge weak",
        "marble smooth polished granite rough",
        "ledger thick dusty pamphlet thin",
        "elevator fast modern escalator slow",
        "pharmacy open famous bakery closed",
        "razor sharp rusty chisel dull",
    )
]
_JOINS = (" and", ", while", ", and")


def _draw(pair: Texts, random: Random) -> Arms | None:
    rows = [row for row in _ROWS if not stems(*row) & stems(*pair)]
    if not rows:
        return None
    first, quality, placebo, second, opposite = random.choice(rows)
    verb, join = random.choice(("is", "was")), random.choice(_JOINS)

    def arm(word: str) -> Texts:
        premise = f"The {first} {verb} {word}{join} the {second} {verb} {opposite}."
        return Texts(premise, f"The {second} {verb} {opposite}.")

    return Arms(arm(quality), arm(placebo), first)


EDITS = [
    Edit(
        "antonym",
        "The premise gains a sentence such as “The tea is hot and the soup is cold”, and the "
        "hypothesis “The soup is cold”. The placebo has “sweet” in place of “hot”.",
        _draw,
        "premise",
    )
]


def _quoted(pairs: Sequence[tuple[str, str]], _: Texts, random: Random) -> Arms:
    one, other = random.sample(random.choice(pairs), 2)
    note = random.choice(("postcard", "telegram", "bookmark", "receipt"))

    def arm(word: str) -> Texts:
        premise = f'One {note} says "{word}" and another says "{other}".'
        return Texts(premise, f'One {note} says "{other}".')

    placebo = random.choice(QUOTED[0])
    return Arms(arm(one), arm(placebo), placebo)


def of_pairs(name: str, pairs: Sequence[tuple[str, str]]) -> Edit:
    """For a user's pairs of words, whose parts of speech are not known."""
    description = (
        "The premise gains a sentence that quotes both words of a pair, and the hypothesis one "
        "that quotes the second. The placebo has another word in place of the first."
    )
    return Edit(name, description, partial(_quoted, pairs), "premise")
