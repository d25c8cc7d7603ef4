"""Options moved or reworded within a record. Their letters and own labels stay in place."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from corpus_stats.corpora.cells import unpacked
from corpus_stats.corpora.items.shapes import (
    KEY_FIELDS,
    MARK_FIELDS,
    TEXT_FIELDS,
    Item,
    Shape,
    are_marks,
    mark,
)
from corpus_stats.formats.editing.json_spans import patched
from corpus_stats.formats.json_records import as_cell, parse
from corpus_stats.formats.records import Cell

T = TypeVar("T")


def refilled(cell: Cell, value: Any) -> Cell:
    """A cell that held a list or an object, as JSON or as Python writes one, with another."""
    if cell.literal:
        return Cell(as_cell(value), True)
    try:
        return Cell(patched(cell.text, value))
    except ValueError:
        return Cell(repr(json.loads(as_cell(value))))


def _field(members: Mapping[str, Any], names: Sequence[str]) -> str | None:
    return next((name for name in names if name in members), None)


@dataclass(frozen=True)
class Move:
    shape: Shape
    item: Item
    #: The old position of each option, their new texts in the old order, and the right places.
    order: Sequence[int]
    texts: Sequence[str]
    right: Sequence[int]

    def along(self, values: Sequence[T]) -> list[T]:
        """Whatever has an entry for each option. Those of the padding stay at the end."""
        return [*(values[old] for old in self.order), *values[len(self.order) :]]

    def options(self, row: Mapping[str, Cell]) -> dict[str, Cell]:
        """The cells that hold the options, and any marks of the right ones."""
        shape, names = self.shape, self.shape.options
        if names[1:]:
            own = [row[name] for name in names[: len(self.order)]]
            moved = zip(self.along(own), self._listed([cell.text for cell in own]), strict=True)
            cells = [cell if cell.text == text else Cell(text) for cell, text in moved]
            found = dict(zip(names, cells, strict=False))
            if shape.winners and self.right:
                found |= self.marked(row, shape.winners)
            return found
        name = (names or shape.question)[-1]
        if not isinstance(value := unpacked(row[name].text), list | dict):
            return {name: Cell(self._written_out(value))}
        found = {name: refilled(row[name], self._within(value))}
        if shape.beside and not shape.answer and self.item.marks:
            marks = self.marks(unpacked(row[shape.beside].text))
            found[shape.beside] = refilled(row[shape.beside], marks)
        return found

    def marked(self, row: Mapping[str, Cell], names: Sequence[str]) -> dict[str, Cell]:
        """A column for each option, which says whether it is right."""
        won = zip(names, self.marks([row[name].text for name in names]), strict=True)
        return {name: Cell(text, row[name].literal) for name, text in won}

    def marks(self, values: Sequence[Any]) -> list[Any]:
        """Spelt as these are, where they have both a yes and a no."""
        one, zero = (True, False) if isinstance(values[0], bool) else parse("[1, 0]")
        yes = next((value for value in values if mark(as_cell(value))), one)
        no = next((value for value in values if mark(as_cell(value)) is False), zero)
        return [yes if n in self.right else no for n in range(len(values))]

    def _within(self, value: Any) -> Any:
        if isinstance(value, list):
            return self._listed(value)
        own = [*value.values()]
        if (name := _field(value, (*TEXT_FIELDS, "choices"))) and isinstance(value[name], list):
            found = value | {name: self._listed(value[name])}
            if not self.shape.answer and (marks := _field(value, (*KEY_FIELDS, "labels"))):
                found[marks] = self.marks(value[marks]) if self.item.marks else value[marks]
            return found
        if are_marks(own) and not self.shape.answer:
            return dict(zip(self._listed([*value]), self.marks(own), strict=True))
        return dict(zip(value, self._listed(own), strict=True))

    def _listed(self, values: Sequence[Any]) -> list[Any]:
        found = [self._placed(values, n, old) for n, old in enumerate(self.order)]
        if isinstance(found[0], dict) and not self.shape.answer and self.item.marks:
            name = _field(found[0], (*MARK_FIELDS, *KEY_FIELDS)) or ""
            marks = self.marks([own[name] for own in found])
            found = [own | {name: value} for own, value in zip(found, marks, strict=True)]
        return [*found, *values[len(found) :]]

    def _placed(self, values: Sequence[Any], place: int, old: int) -> Any:
        here, value, options = values[place], values[old], self.item.options
        if isinstance(value, dict):
            name = _field(value, TEXT_FIELDS) or ""
            stays = {key: here[key]} if (key := _field(here, KEY_FIELDS)) else {}
            return value | stays | {name: self._placed([v[name] for v in values], place, old)}
        if self.shape.lettered and isinstance(here, str):
            return here.removesuffix(options[place]) + self.texts[old]
        if self.texts[old] == options[old]:
            return value
        return value.removesuffix(options[old]) + self.texts[old]

    def _written_out(self, text: str) -> str:
        """From the last option back, since the question may hold the same words."""
        end = len(text)
        for place in reversed(range(len(self.order))):
            own, key = self.item.options[place], self.item.keys[place]
            letter = rf"(?<!\w){re.escape(key)} ?[).:\]][ \t\xa0]?(?={re.escape(own)})"
            found = [*re.finditer(letter, text[:end])][-1]
            start, end = found.end(), found.start()
            text = text[:start] + self.texts[self.order[place]] + text[start + len(own) :]
        return text
