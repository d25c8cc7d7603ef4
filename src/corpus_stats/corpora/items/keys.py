"""A corpus's own answers: the options that one names, and the forms that a file's could have."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from corpus_stats.corpora.items import answers
from corpus_stats.corpora.items.shapes import Item

IN_WORDS = {
    **answers.IN_WORDS,
    "1-is-first": "1 for the first option and 0 for the second",
    "negative-is-first": "below 0 for the first option and above 0 for the second",
    "positive-is-first": "above 0 for the first option and below 0 for the second",
}
#: Between two options, the number that is a tie, its distance to each end, and which way is first.
_SCALES = {
    "from-0": (0.5, 0.5, -1),
    "from-1": (1.5, 0.5, -1),
    "1-is-first": (0.5, 0.5, 1),
    "negative-is-first": (0.0, float("inf"), -1),
    "positive-is-first": (0.0, float("inf"), 1),
}
_SIGNED = ("negative-is-first", "positive-is-first")
_UNANSWERED = ("", "-", "-1", "-1.0", "nan", "null", "n/a", "?", "hidden")
_TIE = re.compile(r"(?i)\[*(a ?= ?b|b ?= ?a)\]*|(tie|draw|equal|same|both|neither)([ _]\(?\w+\)?)?")
_VERDICT = re.compile(r"(?i)\[*([ab]) ?(>+|<+) ?(?!\1)([ab])\]*")
_LETTERS = re.compile(
    r"\(?[A-Z]\)?(?:(?:[ ,;|/&+、，]| and )*\(?[A-Z]\)?)+|[a-z](?:[ ,;|/]*[a-z])+"
)
_NUMBERS = re.compile(r"[0-9]+(?:(?:[ ;|]|, )+[0-9]+)+|[0-9]+(?:,[0-9]+)+")
_NUMBER = re.compile(r"[-+]?[0-9]{1,9}(?:[.,][0-9]+)?")
#: A form is ruled out by failing on this many times more answers than another does.
_DECISIVE = 20


def named(form: str, item: Item) -> list[int] | None:
    """The options that an item's answer names: none for a tie, and None if it does not fit."""
    answer, count = item.answer, len(item.options)
    if form in _SCALES and count == 2 and _NUMBER.fullmatch(answer):
        middle, reach, first = _SCALES[form]
        lean = (float(answer.replace(",", ".")) - middle) * first
        return None if abs(lean) > reach else [int(lean < 0)] if lean else []
    if form not in answers.IN_WORDS:
        return None
    if found := answers.positions(form, answer, item.options, item.keys):
        return found
    if form == "letter" and count == 2 and (verdict := _VERDICT.fullmatch(answer)):
        return ["ab".index(verdict[1 if ">" in answer else 3].lower())]
    if (form == "letter" and _LETTERS.fullmatch(answer)) or _NUMBERS.fullmatch(answer):
        return _several(form, item)
    return None


def _several(form: str, item: Item) -> list[int] | None:
    parts = re.findall("[A-Za-z]|[0-9]+", item.answer.replace(" and ", " "))
    # Letters that run together are in order, which tells them from a word such as BAD.
    if form == "text" or (item.answer.isalpha() and parts != sorted(set(parts))):
        return None
    found = [answers.positions(form, part, item.options, item.keys) for part in parts]
    return [position for own in found for position in own] if all(found) else None


def right(form: str, item: Item) -> list[int] | None:
    """The right options, or None for an item with no answer, as in a test set."""
    if not item.answer:
        return None
    found = named(form, item)
    if found is None and form in ("letter", "label") and not _NUMBER.fullmatch(item.answer):
        found = named("text", item)  # A file of letters may spell a few answers out.
    return [] if found is None and is_answered(item) else found


def is_answered(item: Item) -> bool:
    return item.answer.lower() not in _UNANSWERED


@dataclass
class Evidence:
    """How well each form fits the answers of one column."""

    #: Answers other than ties and blanks.
    n: int = 0
    fits: Counter[str] = field(default_factory=Counter)
    #: The pairs of forms that both fit some answer, and name different options by it.
    differ: set[frozenset[str]] = field(default_factory=set)
    #: The answers that are numbers, of the items with two options.
    between_two: Counter[float] = field(default_factory=Counter)
    example: str = ""

    def add(self, items: Iterable[Item]) -> "Evidence":
        for item in items:
            if len(item.options) == 2 and _NUMBER.fullmatch(item.answer):
                self.between_two[float(item.answer.replace(",", "."))] += 1
            if not is_answered(item):
                continue
            read = {f: own for f in answers.IN_WORDS if (own := named(f, item)) is not None}
            if not read and _TIE.fullmatch(item.answer):
                continue
            self.n, self.example = self.n + 1, self.example or item.answer
            for form in read:
                self.fits[form] += 1
            for f, g in combinations(read, 2):
                if read[f] != read[g]:
                    self.differ.add(frozenset((f, g)))
        return self

    def forms(self) -> list[str]:
        """Every form that the answers leave open. A better fit alone rules no other out."""
        misses = {form: self.n - self.fits[form] for form in answers.IN_WORDS}
        best = min(misses, key=misses.__getitem__)
        if not self.n:
            return []
        if (misses[best] or best.startswith("from-")) and (scales := self._scales()) is not None:
            return scales
        if misses[best] * 2 >= self.n + (best in ("letter", "label")):
            return []
        if best == "label":
            return [best]
        allowed = max(_DECISIVE * misses[best], 1)
        return [best] + [
            form
            for form, count in misses.items()
            if count < allowed and count * 2 <= self.n and frozenset((form, best)) in self.differ
        ]

    def _scales(self) -> list[str] | None:
        """For numbers that choose between two options, unless they are plainly positions."""
        numbers = self.between_two.keys()
        if self.between_two.total() * 2 <= self.n or self.fits["text"] * 2 > self.n:
            return None
        low, high = min(numbers), max(numbers)
        if low < 0 and numbers != {-1, 1, 2}:
            return [*_SIGNED, *["from-0"] * (numbers <= {-1, 0, 1})]
        if any(number % 1 for number in numbers):
            return ["from-1"] if 1 <= low <= high <= 2 else ["from-0", "1-is-first"] * (high <= 1)
        # A third number is a tie, or a step on a scale, and any of the three could be it.
        if high > 2 or {0, 2} <= numbers:
            return ["from-0", "from-1"] * (high <= 3)
        return None

    def is_open_scale(self) -> bool:
        return self._scales() == []


def outcome(form: str, items: Sequence[Item]) -> dict[str, int]:
    """How many of these items a form gives to each position, and to none."""
    found = Counter(min(own, default=-1) for i in items if (own := right(form, i)) is not None)
    return {
        f"option {position + 1}" if position >= 0 else "no option": found[position]
        for position in sorted(found, key=lambda position: (position < 0, position))
    }
