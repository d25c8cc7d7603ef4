"""Which options of an item can change places without changing what any of them says."""

import re
from collections.abc import Sequence
from random import Random

from corpus_stats.cues.options import ALL_OF_THEM, NONE_OF_THEM

_OF_OTHERS = re.compile("|".join(p.removeprefix("(?i)") for p in (ALL_OF_THEM, NONE_OF_THEM)), re.I)
_BY_PLACE = re.compile(
    r"(?i)\b(of the (above|below|preceding|foregoing)|(options?|choices?|answers?) (above|below))\b"
)
_LETTER = r"(?<![\w'’])\(?[A-Ja-j]\)?(?![\w'’])"
#: "Both A and C", "a, b or d only", "Answers (A) and (B) are correct".
_LETTERS = re.compile(
    rf"(?i)\W*(?:(?:both|either|neither|only|all of|options?|choices?|answers?)\W+)*{_LETTER}"
    rf"(?:\W*(?:,|&|\band\b|\bn?or\b|\bbut not\b)\W*{_LETTER})+"
    r"(?:\W+(?:only|both|above|are|is|correct|true|right))*\W*"
)


def movable(options: Sequence[str]) -> list[int]:
    """An option that speaks of the others keeps its place, and so does any that it names."""
    fixed = set()
    for place, text in enumerate(options):
        if _LETTERS.fullmatch(text):
            named = (found.strip("()").upper() for found in re.findall(_LETTER, text))
            fixed |= {place, *(ord(letter) - ord("A") for letter in named)}
        elif _OF_OTHERS.search(text) or _BY_PLACE.search(text):
            # What is "above" it must stay above, and the rest below.
            fixed |= {*range(place, len(options))}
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
