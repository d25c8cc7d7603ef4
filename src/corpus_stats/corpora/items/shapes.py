"""Which columns hold an item's question, options and answer, and one record read by them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from corpus_stats.corpora.cells import unpacked
from corpus_stats.corpora.items import dialogues

_TEXT = ("text", "content", "option", "choice", "answer", "value", "response")
_KEY = ("label", "key", "letter", "id")
_MARK = ("is_correct", "isCorrect", "correct")
_TRUE = ("1", "1.0", "true")


@dataclass(frozen=True, slots=True)
class Item:
    question: str
    options: list[str]
    #: The item's own name for each option, such as A or choice1, if it has any.
    keys: list[str]
    #: Which options are right, where the layout says so itself. Otherwise `answer` does.
    marks: list[bool] | None
    answer: str


@dataclass(frozen=True)
class Shape:
    #: These are joined, as a passage and the question about it are.
    question: tuple[str, ...]
    #: One column that holds them all, or a column for each.
    options: tuple[str, ...]
    answer: str | None = None
    #: A list beside the list of options, with each one's name or with 0 and 1.
    beside: str | None = None
    #: Whether the first of `options` holds the right one, and the others the wrong ones.
    first_is_right: bool = False

    @property
    def columns(self) -> list[str]:
        named = (*self.question, *self.options, self.answer, self.beside)
        return list(dict.fromkeys(name for name in named if name))

    def read(self, row: Mapping[str, str | None]) -> Item:
        """Raises ValueError, with the reason, for a record that is not of this shape."""
        asked = (dialogues.text_of(_chat_or_text(row.get(name))) for name in self.question)
        question, marks = "\n\n".join(filter(None, asked)), None
        if self.first_is_right:
            right, *wrong = (_several(row, name) for name in self.options)
            options = [*right, *(o for cell in wrong for o in cell if o or len(wrong) == 1)]
            keys, marks = [], [n < len(right) for n in range(len(options))]
        elif len(self.options) > 1:
            options = [_chat_or_text(row.get(name)) for name in self.options]
            while len(options) > 2 and not options[-1]:
                options.pop()
            keys = list(self.options[: len(options)])
        else:
            options, keys, marks = self._listed(row)
        if len(options) < 2:
            raise ValueError("it has fewer than two options")
        question, texts = dialogues.parted(question, options)
        return Item(question, texts, keys, marks, (row.get(self.answer or "") or "").strip())

    def _listed(
        self, row: Mapping[str, str | None]
    ) -> tuple[list[Any], list[str], list[bool] | None]:
        cell: Any
        cell, beside = unpacked(row.get(self.options[0])), unpacked(row.get(self.beside or ""))
        if isinstance(cell, dict) and isinstance(texts := _first(cell, (*_TEXT, "choices")), list):
            beside = _first(cell, (*_KEY, "labels"))
            cell = texts
        elif isinstance(cell, dict):
            marked = are_marks(list(cell.values())) and not self.answer
            cell, beside = ([*cell], [*cell.values()])[:: 1 if marked else -1]
        elif dialogues.is_chat(cell):
            beside = [_first(option, (*_MARK * (not self.answer), *_KEY)) for option in cell]
            cell = [_first(option, _TEXT) for option in cell]
        if not isinstance(cell, list) or None in cell:
            raise ValueError(f"{self.options[0]!r} is not a list of options")
        if not isinstance(beside, list) or None in beside:
            return cell, [], None
        if len(beside) != len(cell):
            raise ValueError(f"it has {len(cell)} options, but labels for {len(beside)}")
        if not self.answer and are_marks(beside):
            return cell, [], [str(mark).lower() in _TRUE for mark in beside]
        return cell, list(map(str, beside)), None


def are_marks(values: Sequence[Any]) -> bool:
    return all(re.fullmatch(r"[01](\.0)?|True|False", str(value)) for value in values)


def _first(members: dict[str, Any], names: Sequence[str]) -> Any:
    return next((members[name] for name in names if name in members), None)


def _chat_or_text(cell: str | None) -> Any:
    """An option such as "[1, 2]" stays a text."""
    value: Any = unpacked(cell) if cell and cell.startswith("[") else cell
    chat = dialogues.is_chat(value) and all(turn.keys() & {"role", "from"} for turn in value)
    return value if chat else cell or ""


def _several(row: Mapping[str, str | None], name: str) -> list[Any]:
    if (cell := row.get(name)) is None:
        raise ValueError(f"it has no {name!r}")
    value = unpacked(cell)
    if isinstance(value, list) and value and all(type(text) is str for text in value):
        return value
    return [_chat_or_text(cell)]
