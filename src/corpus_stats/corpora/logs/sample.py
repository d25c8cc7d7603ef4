"""The record that every tool's log is read into, and what the tools' readers share."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import Any

from corpus_stats.corpora.cells import unpacked

#: A row of a log by its dotted column names. Every cell is text.
Row = Mapping[str, str]


@dataclass(frozen=True)
class Sample:
    """One example as a model was asked it. The model either scored the options, or replied."""

    #: Its row of the file.
    row: int
    #: The example's ids and fields, as a corpus would have them.
    doc: dict[str, str]
    #: A text that holds this example and no other, by which it can be found in a corpus.
    asked: str = ""
    #: What the model was shown, which may put a letter before each option.
    prompt: str = ""
    #: The options in the order of `scores`, or of the letters that `reply` may use.
    options: list[str] = field(default_factory=list)
    #: The numbers whose highest the tool takes for the model's choice.
    scores: list[float] | None = None
    reply: str | None = None
    #: The letters that the tool itself read from the reply, where it may have reordered them.
    letters: str = ""
    #: The positions of the right options or, where the log gives none, the right answer's text.
    keys: list[int] = field(default_factory=list)
    target: str = ""
    #: The tool's own verdict, from 0 to 1.
    credit: float | None = None
    #: Whether the reply hit the token limit.
    truncated: bool = False
    #: Whether the request ended in an error, so that the model gave no answer.
    failed: bool = False
    #: Which filter, epoch or trial it is from, where a log answers each example several times.
    run: str = ""
    model: str = ""


@dataclass(frozen=True)
class Log:
    samples: list[Sample]
    #: The verdicts that the user may choose among, and the one that the samples have.
    metrics: Sequence[str] = ()
    metric: str | None = None
    #: Whether the tool gives a tie to the first option. Otherwise the options share it.
    first_of_a_tie: bool = True
    #: What the tool's tasks call their rows' splits in `doc`, if they name them.
    split_field: str | None = None


class Unreadable(Exception):
    def __init__(self, row: int, reason: str) -> None:
        super().__init__(reason)
        self.row = row


@contextmanager
def reading(row: int, reason: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, ZeroDivisionError):
        raise Unreadable(row, reason) from None


def listed(cell: str | None) -> list[Any]:
    """The list in a cell, whose numbers are strings."""
    value = unpacked((cell or "").strip() or "[]")
    if not isinstance(value, list):
        raise TypeError
    return value


def are_letters(options: Sequence[str]) -> bool:
    """Whether these are just A, B, C, as where a task scores the letters and not the texts."""
    letters = [option.strip(" ().:") for option in options]
    return bool(options) and letters == list(ascii_uppercase[: len(options)])


def likelihood(value: Any) -> float:
    if math.isnan(score := float(value)) or score == math.inf:
        raise ValueError
    return score


def credit_of(cell: str | None) -> float | None:
    """A verdict from 0 to 1, or None if the cell holds none."""
    text = (cell or "").strip().lower()
    try:
        credit = float({"true": 1, "yes": 1, "false": 0, "no": 0}.get(text, text))
    except ValueError:
        return None
    return credit if 0 <= credit <= 1 else None


def as_the_tool_scored(
    samples: list[Sample], ways: Sequence[Callable[[Sample], list[float]]]
) -> list[Sample]:
    """A log does not say how its scores were normalised, but its verdicts tell the ways apart."""

    def misses(sample: Sample) -> bool:
        if not (sample.scores and sample.keys and sample.credit in (0, 1)):
            return False
        return (sample.scores.index(max(sample.scores)) in sample.keys) != sample.credit

    tried = []
    for way in ways:
        try:
            tried.append([replace(s, scores=way(s)) if s.scores else s for s in samples])
        except (ValueError, TypeError, LookupError, ZeroDivisionError):
            continue  # The log lacks what this way needs.
    if not tried:
        raise Unreadable(samples[0].row, "it lacks what this metric is computed from")
    return min(tried, key=lambda scored: sum(map(misses, scored)))


def divided(sample: Sample, lengths: Sequence[int]) -> list[float]:
    return [s / max(n, 1) for s, n in zip(sample.scores or (), lengths, strict=True)]
