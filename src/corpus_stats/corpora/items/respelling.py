"""An answer for other options, spelt as the file spells its answers."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal, InvalidOperation

from corpus_stats.corpora.items import keys
from corpus_stats.corpora.items.shapes import Item

_LETTER, _NUMBER = r"(?<![A-Za-z])[A-Za-z](?![A-Za-z])", r"(?<![\d.])\d+"
#: Between two options, a number is mirrored by taking it from this.
_SUMS = {"from-0": 1, "from-1": 3, "1-is-first": 1, "negative-is-first": 0, "positive-is-first": 0}


def _replaced(pattern: str, like: str, new: Sequence[str]) -> Iterator[str]:
    if len(re.findall(pattern, like)) == len(new):
        each = iter(new)
        yield re.sub(
            pattern, lambda old: next(each).lower() if old[0].islower() else next(each), like
        )


def _tries(form: str, like: str, item: Item, right: Sequence[int]) -> Iterator[str]:
    yield like
    letters = [chr(ord("A") + n) for n in right]
    if form in _SUMS and len(item.options) == 2:
        with suppress(InvalidOperation):
            yield str(_SUMS[form] - Decimal(like))
    if form in ("from-0", "from-1"):
        numbers = [str(n + (form == "from-1")) for n in right]
        yield from _replaced(_NUMBER, like, numbers)
        yield ", ".join(numbers)
    if form == "label":
        yield ", ".join(item.keys[n] for n in right if n < len(item.keys))
    if form in ("letter", "label"):
        yield from _replaced(_LETTER, like, letters)
        if "<" in like or ">" in like:
            yield like.translate(str.maketrans("ABab", "BAba"))
        yield ("" if like.isalpha() else ", ").join(letters)
    yield item.options[right[0]]


def respelt(form: str, like: str, item: Item, right: Sequence[int]) -> str | None:
    """An answer in the form of `like` that names these options of `item`, if there is one."""
    for answer in _tries(form, like, item, sorted(right)):
        if sorted(keys.right(form, replace(item, answer=answer.strip())) or ()) == sorted(right):
            return answer
    return None
