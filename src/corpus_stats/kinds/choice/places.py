"""Which options of an item can change places without changing what any of them says."""

import re
from collections.abc import Sequence
from random import Random

_LETTER, _JOINED = (
    r"\(?[A-J]\)?",
    r"\s*(?:[,&+/、和与或]|\b(?:and|n?or|but|not|und|et|y|e|o|ou|oder|и)\b)",
)
_BY_NAME = (
    r"(?i:\b(?:option|choice|answer|alternative|response)s?\s+\(?(?:[a-j]|\d)\b(?!\s+[a-z]{4}))"
)
#: To leave an item alone costs little, and to shuffle one wrongly changes its meaning.
_OF_THE_OTHERS = re.compile(
    "|".join(
        (
            r"(?i:\b(?:all|none|both|neither|either|any|each|one|two|three|some|no)\b.{0,40}"
            r"\b(?:above|below|these|those|them|options|choices|answers|preceding|previous|"
            r"foregoing|listed|mentioned|others)\b)",
            r"(?i:\b(?:the|as|see) (?:above|below)\b|\bthe (?:former|latter)\b)",
            r"(?i:^\W*(?:all|both|neither|either)(?: (?:are|is) \w+)?\W*$)",
            rf"(?<!\w){_LETTER}(?:{_JOINED})+\s*(?:not )?{_LETTER}(?![A-Za-z0-9])",
            rf"(?i:^\W*(?:(?:both|neither|either|only) )?{_LETTER}"
            rf"(?:(?:{_JOINED})+\s*{_LETTER})+(?!\w))",
            rf"(?i:^\W*(?:only {_LETTER}|{_LETTER} only)\W*$)|\b(?:as|than|in|to) \([A-Ja-j]\)",
            r"(?i:\b(?:above|below)\W*$|\b(?:first|last|other) (?:two|three|four)\W*$)",
            rf"(?i:^\W*(?:(?:both|neither|either|only) )?\(?[1-9a-j][.)]?"
            rf"(?:(?:{_JOINED})+\s*\(?[1-9a-j][.)]?)*"
            r" ?(?:and|n?or|&) \(?[1-9a-j][.)]?(?: (?:only|both|are \w+))?\W*$)",
            r"\b[Ss]ame as [A-J]\b",
            _BY_NAME,
            r"(?i:以上|上述|上記|anteriores|ci-dessus|précédentes|genannten|precedenti|перечислен)",
        )
    )
)


def speaks_of_others(question: str, options: Sequence[str]) -> bool:
    """Whether an option, or the question, refers to options by their places."""
    return any(map(_OF_THE_OTHERS.search, options)) or bool(re.search(_BY_NAME, question))


def movable(options: Sequence[str]) -> list[int]:
    """An option that speaks of the others keeps its place, as do any that it names or precedes."""
    fixed = set[int]()
    for place, text in enumerate(options):
        if _OF_THE_OTHERS.search(text):
            marks = re.findall(r"\b[A-J1-9]\b", text.upper())
            named = (int(mark) - 1 if mark.isdigit() else ord(mark) - ord("A") for mark in marks)
            fixed |= {*named, *range(place, len(options))}
    return [place for place in range(len(options)) if place not in fixed]


def rotations(options: Sequence[str]) -> list[list[int]]:
    """Orders that put each movable option in each such place once. The first is the file's."""
    free = movable(options)
    return [_order(len(options), free, free[n:] + free[:n]) for n in range(max(len(free), 1))]


def shuffled(options: Sequence[str], random: Random) -> list[int]:
    free = movable(options)
    return _order(len(options), free, random.sample(free, len(free)))


def _order(n: int, places: list[int], standing: list[int]) -> list[int]:
    """The option that stands in each place."""
    moved = dict(zip(places, standing, strict=True))
    return [moved.get(place, place) for place in range(n)]
