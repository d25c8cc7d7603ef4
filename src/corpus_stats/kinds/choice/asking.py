"""Each item as the model was asked it: its options' order, and the file's own right answer."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from corpus_stats.corpora.items import answers, lettering
from corpus_stats.corpora.logs.sample import Sample, are_letters
from corpus_stats.formats import columns
from corpus_stats.formats.table import Table
from corpus_stats.kinds.choice.copies import Copies
from corpus_stats.kinds.choice.index import ItemIndex, loose, same_options
from corpus_stats.predictions.keys import Match

#: The names that a benchmark gives its right answers.
KEYS = (
    "answerkey",
    "answeridx",
    "answerindex",
    "answer",
    "label",
    "correctanswer",
    "correctoption",
    "key",
)
_GOLD = (
    *columns.GOLD,
    "goldanswer",
    "goldindex",
    "trueanswer",
    "expected",
    "expectedanswer",
    "reference",
    "referenceanswer",
)
#: How alike, out of 100, an option that a task has tidied must be to the corpus's.
_ALIKE = 60


@dataclass(slots=True)
class Asked:
    """One row of the file, with the item that it answers."""

    row: int
    item: int
    options: list[str]
    right: list[int]
    #: Where the corpus has each option that the model saw.
    places: list[int]
    #: The corpus's positions of the options that the file calls right, if it says.
    own_right: list[int] = field(default_factory=list)


def as_asked(
    match: Match, index: ItemIndex, copies: Copies, samples: Sequence[Sample]
) -> list[Asked]:
    asked = []
    for row, item in match.rows.select("row", "example").iter_rows():
        own, copy = index.options[item], copies.items[row] if copies.items else None
        places = (copy and same_options(copy.options, own)) or [*range(len(own))]
        keys = [n for n, mark in enumerate(copy.marks or ()) if mark] if copy else []
        listed = places
        if samples:
            listed, places = _orders(samples[row], own, places)
            keys = samples[row].keys
        own_right = [listed[key] for key in keys if key < len(listed)]
        asked.append(Asked(row, item, own, index.right[item], places, own_right))
    return asked


def _orders(sample: Sample, own: list[str], copied: list[int]) -> tuple[list[int], list[int]]:
    """The order in which the log lists the options, and that to which the model's answer refers."""
    lettered = are_letters(sample.options)
    listed = None if lettered else same_options(sample.options, own)
    if listed and (sample.scores or sample.letters):
        return listed, listed
    shown = lettering.parted(sample.prompt) if lettered or not sample.scores else None
    prompted = _tidied(shown.options, own, listed or copied) if shown else None
    return listed or prompted or copied, prompted or listed or copied


def _tidied(seen: list[str], own: list[str], usual: list[int]) -> list[int] | None:
    """Where the corpus has each option of a prompt, which may have lost brackets and the like."""
    if len(seen) != len(own):
        return None
    if found := same_options(seen, own):
        return found
    from rapidfuzz import fuzz, process
    from scipy.optimize import linear_sum_assignment

    # Instructions may follow the last option.
    seen = [*seen[:-1], seen[-1].partition("\n")[0]]
    alike = process.cdist([*map(loose, seen)], [*map(loose, own)], scorer=fuzz.ratio)
    alike[range(len(own)), usual] += 1
    rows, places = linear_sum_assignment(alike, maximize=True)
    return places.tolist() if (alike[rows, places] < _ALIKE).sum() <= 1 else None


def with_own_keys(
    asked: list[Asked],
    table: Table,
    outputs: Sequence[str],
    samples: Sequence[Sample],
    copies: Copies,
    index: ItemIndex,
) -> tuple[list[Asked], str | None]:
    """Read a log's targets or a file's gold column, and give the form in which that agrees."""
    if any(one.own_right for one in asked):
        return asked, None
    free = [name for name in table.frame.columns if name not in outputs]
    names = columns.every(free, _GOLD) or columns.every(free, KEYS)
    written = {name: table.frame[name].to_list() for name in names}
    if samples:
        # A task that scores options has positions for targets, unless they mean something else.
        written = {"": [sample.target for sample in samples]}
    readings = []
    for name, cells in written.items():
        for form in answers.IN_WORDS:
            found = [_named(one, cells[one.row], form, copies) for one in asked]
            if 2 * sum(map(bool, found)) > len(found):
                agreed = sum(
                    bool({*own} & {*one.right}) for one, own in zip(asked, found, strict=True)
                )
                readings.append((agreed, name, form, found))
        if readings and max(agreed for agreed, *_ in readings) == len(asked):
            break
    if not readings:
        return asked, None
    agreed, name, form, found = max(readings, key=lambda reading: reading[0])
    if (
        len({*written[name]}) == 1
        and len(asked) > 1
        and columns.fold(name) not in _GOLD
        and 2 * agreed < len(asked)
    ):
        return asked, None  # A placeholder.
    checked = [
        replace(
            one, own_right=one.right if _is_copied(one, own, name, written[name], index) else own
        )
        for one, own in zip(asked, found, strict=True)
    ]
    return checked, form if agreed >= 0.9 * len(asked) else None


def _named(one: Asked, cell: str, form: str, copies: Copies) -> list[int]:
    keys = copies.items[one.row].keys if copies.items else ()
    seen = [one.options[place] for place in one.places]
    return [one.places[n] for n in answers.positions(form, cell.strip(), seen, keys)]


def _is_copied(one: Asked, own: list[int], name: str, cells: list[str], index: ItemIndex) -> bool:
    """Whether this is the corpus's own cell, which it may have read on a scale of its own."""
    if {*own} & {*one.right} or one.places != sorted(one.places) or not index.records:
        return False
    record = json.loads(index.records[one.item] or "{}", parse_int=str, parse_float=str)
    return bool(record.get(name) == cells[one.row])
