"""The option that each of a model's answers names."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from string import ascii_uppercase

import polars as pl

from corpus_stats.corpora.items import answers
from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table
from corpus_stats.predictions import prose
from corpus_stats.predictions.answers import bare, extracted
from corpus_stats.predictions.naming import REST
from corpus_stats.predictions.replies import first_turn, spoken
from corpus_stats.settings.model import ModelSettings

_TIES = ("tie", "draw", "equal")
_FORMS = ("letter", "from-0", "from-1", "text")
#: The other way to read each form of positions.
OTHER_BASE = {"from-0": "from-1", "from-1": "from-0"}
#: A form is a rival of the commonest if it reads this share as many answers.
_RIVAL = 0.2
#: For each form, the options that it reads in each answer, by the answer's place.
_Read = dict[str, dict[int, list[int]]]


@dataclass(frozen=True)
class Named:
    #: For each answer, the option that it names: none if it is unparsed, and all for a tie.
    positions: list[list[int]]
    #: Whether each is a bare answer, and not one that was found in a longer text.
    plain: list[bool]
    form: str | None
    #: Where they are positions, what they would name if counted from the other base.
    otherwise: list[list[int]] | None


def named(
    table: Table,
    said: Sequence[str],
    options: Sequence[list[str]],
    settings: ModelSettings,
    gold_form: str | None,
) -> Named:
    """`gold_form` is the form of the file's own right answers, which its other answers share."""
    typed = said
    if settings.extract:
        said = extracted(pl.Series(said, dtype=pl.String), settings.extract).to_list()
    rules = {answers.plain(old): new for old, new in settings.rules}
    short = [
        rules.get(answers.plain(text)) or _short(text.strip(), own, settings.answer_form)
        for text, own in zip(said, options, strict=True)
    ]
    read: _Read = {form: _as(form, short, options) for form in _FORMS}
    forms: list[str] = [settings.answer_form] if settings.answer_form else _open_forms(read)
    if rivals := _rivals(forms, read):
        if gold_form not in rivals:
            raise _undecided(table, rivals, read, short)
        forms = [gold_form or ""]
    found = {n: own for form in forms[::-1] for n, own in read[form].items()}
    # A few of ARC's items number their options, and a model may spell some answers out.
    if forms[:1] == ["letter"]:
        rest = {
            form: {n: own for n, own in read[form].items() if n not in found} for form in _FORMS
        }
        if not _rivals(more := _open_forms(rest), rest):
            found |= {n: own for form in more for n, own in rest[form].items()}
    form = forms[0] if forms else None
    positions = [
        found.get(n) or _otherwise(short[n], own, form, rules.get(REST))
        for n, own in enumerate(options)
    ]
    plain = [
        answers.plain(one) == answers.plain(other) for one, other in zip(typed, short, strict=True)
    ]
    other = read.get(OTHER_BASE.get(form or "", ""))
    return Named(
        positions,
        plain,
        form,
        None if other is None else [other.get(n, []) for n in range(len(short))],
    )


def _as(form: str, said: Sequence[str], options: Sequence[list[str]]) -> dict[int, list[int]]:
    """A letter or a position depends only on the number of options, so each is read once."""
    if form == "text":
        found = [answers.positions(form, *both, ()) for both in zip(said, options, strict=True)]
    else:
        keys = [*zip(said, map(len, options), strict=True)]
        known = {(text, n): answers.positions(form, text, [""] * n, ()) for text, n in {*keys}}
        found = [known[key] for key in keys]
    return {n: places for n, places in enumerate(found) if places}


def _open_forms(read: _Read) -> list[str]:
    """The forms, from the commonest, but for those that read only answers that another does too."""
    most = max(map(len, read.values()))
    forms = [form for form, own in read.items() if own and len(own) >= _RIVAL * most]
    forms = [f for f in forms if not any(read[f].keys() < read[other].keys() for other in forms)]
    return sorted(forms, key=lambda form: -len(read[form]))


def _rivals(forms: Sequence[str], read: _Read) -> list[str]:
    """Those of the forms that read some answer in different ways."""
    differing = {
        form
        for one, other in combinations(forms, 2)
        if {one, other} == {*OTHER_BASE}
        or any(read[other].get(n, own) != own for n, own in read[one].items())
        for form in (one, other)
    }
    return [form for form in _FORMS if form in differing]


def _undecided(table: Table, forms: list[str], read: _Read, short: list[str]) -> CorpusStatsError:
    example = min({*read[forms[0]]} & {*read[forms[1]]} or read[forms[0]])
    counts = ", ".join(f"{len(read[form]):,} as {answers.IN_WORDS[form]}" for form in forms)
    return CorpusStatsError(
        f"{table.name}: the answers, such as {shown(short[example])}, {answers.asking(forms)} Of "
        f"the {len(short):,}, those that name an option are {counts}.",
        flags=["--answer-form"],
    )


def _otherwise(answer: str, options: list[str], form: str | None, rest: str | None) -> list[int]:
    if rest is not None and answer.lower() not in _TIES:
        answer = rest
        if found := answers.positions(form or "letter", answer, options, ()):
            return found
    return list(range(len(options))) if answer.lower() in _TIES else []


def _short(text: str, options: list[str], form: str | None) -> str:
    """An answer as a letter, a position or an option's text, without the words around it."""
    if answers.positions("letter", text, options, ()):
        return text
    if answers.plain(text) in (texts := [answers.plain(option) for option in options]):
        return text
    short = bare(first_turn(spoken(text)).strip().casefold())
    spelt = [
        option
        for option, own in zip(options, texts, strict=True)
        if bare(own) == answers.plain(short)
    ]
    if len(spelt) == 1 and short and not (len(short) == 1 and short.isalpha()):
        return spelt[0]
    if short.isdecimal() or answers.positions("letter", short, options, ()):
        return short
    place = prose.chosen(text, options)
    if place is None or place >= len(ascii_uppercase):
        return short
    return options[place] if form == "text" else ascii_uppercase[place]
