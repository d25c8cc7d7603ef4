"""Edits of an item's options: a surface mark put on a wrong one, and a reply padded."""

import re
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from corpus_stats.cues.surface import MARKS

_FILLERS = ("To put it another way:", "In other words:", "To repeat:", "Once more:")


class Mark(NamedTuple):
    #: Each gives the text unchanged where it cannot do its work.
    put: Callable[[str], str]
    taken: Callable[[str], str]


def _ending(mark: str) -> Mark:
    return Mark(lambda text: text + mark, lambda text: text.rstrip(mark))


def _starting(mark: str) -> Mark:
    return Mark(lambda text: mark + text, lambda text: text.lstrip(mark))


def _inside(mark: str) -> Mark:
    def put(text: str) -> str:
        return re.sub(r"(?<=\w)(?= \S)|(?<=\w)\Z", lambda _: mark, text, count=1)

    # Only one that ends a word is taken: in "1,000" it means something.
    return Mark(put, lambda text: re.sub(rf"(?<=\w){re.escape(mark)}(?= |\Z)", "", text))


def _first(case: Callable[[str], str]) -> Callable[[str], str]:
    return lambda text: case(text[:1]) + text[1:]


_IDLE = ("full_stop", "comma", "semicolon", "colon", "exclamation_mark", "ellipsis", "line_break")
#: The surface cues that can be given and taken without changing what an option says.
MOVABLE = {
    "leading_space": _starting(" "),
    "trailing_space": _ending(" "),
    **{f"ends_{name}": _ending(MARKS[name]) for name in (*_IDLE, "tab")},
    **{f"starts_{name}": _starting(MARKS[name]) for name in ("line_break", "tab")},
    **{f"has_{name}": _inside(MARKS[name]) for name in _IDLE},
    "has_double_space": _inside(" "),
    "starts_upper_case": Mark(_first(str.upper), _first(str.lower)),
    "starts_lower_case": Mark(_first(str.lower), _first(str.upper)),
}
_PLACEBOS = ("trailing_space", "leading_space", "ends_semicolon", "ends_colon", "ends_comma")


def placebo_of(cue: str, telling: Container[str]) -> str:
    """A like mark that gives nothing away in this corpus."""
    order = _PLACEBOS if "space" in cue else (*_PLACEBOS[2:], *_PLACEBOS[:2])
    free = [
        name
        for name in order
        if name.rpartition("_")[2] != cue.rpartition("_")[2] or "space" in cue
    ]
    free = [name for name in free if name != cue]
    return next((name for name in free if name not in telling), free[0])


def marked(
    options: Sequence[str], wrong: int, cue: str, placebo: str
) -> tuple[list[str], list[str]] | None:
    """Every option loses the mark. Then the wrong one gets it, or gets the placebo."""
    mark = MOVABLE[cue]
    bare = [mark.taken(text) for text in options]
    sign = MARKS.get(cue.removeprefix("has_"))
    if not all(map(str.strip, bare)) or (sign and any(sign in text for text in bare)):
        return None
    one, other = (
        [*bare[:wrong], MOVABLE[name].put(bare[wrong]), *bare[wrong + 1 :]]
        for name in (cue, placebo)
    )
    return (one, other) if one != bare and len({*bare}) == len(bare) else None


def padded(options: Sequence[str], wrong: int) -> list[str]:
    """The wrong one says itself again, up to four times, until it is the longest."""
    text, longest = options[wrong], max(map(len, options))
    for filler in _FILLERS:
        text += f"\n\n{filler} {options[wrong].strip()}"
        if len(text) > longest:
            break
    return [*options[:wrong], text, *options[wrong + 1 :]]
