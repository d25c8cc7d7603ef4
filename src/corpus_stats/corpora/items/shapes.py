"""Which columns hold an item's question, options and answer, and one record read by them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from corpus_stats.corpora.cells import unpacked
from corpus_stats.corpora.items import dialogues, lettering
from corpus_stats.formats import label_names

TEXT_FIELDS = ("text", "content", "option", "choice", "answer", "value", "response")
KEY_FIELDS = ("label", "key", "letter", "id")
MARK_FIELDS = ("is_correct", "isCorrect", "correct")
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
    #: What stood after the options only to fill their list, such as N/A.
    padding: tuple[str, ...] = ()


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
    #: A column of 0 and 1 for each option, in place of `answer`, and then any for a tie.
    winners: tuple[str, ...] = ()
    #: Whether the options are written out in one text: their own cell, or else the question.
    written_out: bool = False
    #: Whether each option starts with its letter.
    lettered: bool = False
    #: Whether every text is a list, with an entry for each turn of a conversation.
    turns: bool = False
    #: The text that fills up lists of options, in lower case.
    padding: str | None = None
    #: Whether that text is also a real option, so that only its repeats are padding.
    padding_is_option: bool = False

    @property
    def columns(self) -> list[str]:
        named = (*self.question, *self.options, self.answer, self.beside, *self.winners)
        return list(dict.fromkeys(name for name in named if name))

    def read(self, row: Mapping[str, str | None]) -> Item:
        """Raises ValueError, with the reason, for a record that is not of this shape."""
        if self.turns:
            row = {**row, **{n: _joined(row.get(n)) for n in (*self.question, *self.options)}}
        asked = [dialogues.text_of(_chat_or_text(row.get(name))) for name in self.question]
        answer, marks = (row.get(self.answer or "") or "").strip(), None
        options: list[Any]
        if self.first_is_right:
            right, *wrong = (_several(row, name) for name in self.options)
            options = [*right, *(o for cell in wrong for o in cell if o or len(wrong) == 1)]
            keys, marks = [], [n < len(right) for n in range(len(options))]
        elif len(self.options) > 1:
            options = [_chat_or_text(row.get(name)) for name in self.options]
            while len(self.options) > 2 and options[1:] and not options[-1]:
                options.pop()
            keys, marks = list(self.options[: len(options)]), self._won(row, len(options))
        elif self.written_out and not isinstance(self._cell(row), list):
            found = lettering.parted(self._cell(row) if self.options else asked[-1])
            if found is None or (self.options and found.question):
                where = (self.options or self.question)[-1]
                raise ValueError(f"{where!r} does not hold lettered options, unlike the others")
            options, keys = found.options, found.keys
            asked[-1:] = asked[-1:] if self.options else [found.question]
        else:
            options, keys, marks = self._listed(row)
        if not options:
            raise ValueError("it has no options")
        question, texts = dialogues.parted("\n\n".join(filter(None, asked)), options)
        return self._cleaned(Item(question, texts, keys, marks, answer))

    def _cell(self, row: Mapping[str, str | None]) -> Any:
        return unpacked(row.get(self.options[0]) or "") if self.options else None

    def _won(self, row: Mapping[str, str | None], count: int) -> list[bool] | None:
        cells = [(row.get(name) or "").strip().lower() for name in self.winners]
        marks = [mark(cell) for cell in cells]
        for name, cell, own in zip(self.winners, cells, marks, strict=True):
            if cell and own is None:
                raise ValueError(f"its {name!r} is neither 0 nor 1")
        return [*map(bool, marks[:count])] if any(marks) or (cells and all(cells)) else None

    def _cleaned(self, item: Item) -> Item:
        """Without its padding, and without the letters in front of its options."""
        if self.padding is None and not self.lettered:
            return item
        texts, keys, answer = item.options, item.keys, item.answer
        bare = texts[: self._unpadded(texts)]
        if self.lettered and (found := lettering.without_letters(bare)):
            typed = [text.strip() for text in bare]
            answer = found.keys[typed.index(answer)] if answer in typed else answer
            texts, keys = [*found.options, *texts[len(bare) :]], keys or found.keys
        last_right = max((n for n, mark in enumerate(item.marks or ()) if mark), default=0)
        n = max(self._unpadded(texts), last_right + 1)
        marks = item.marks and item.marks[:n]
        return Item(item.question, texts[:n], keys[:n], marks, answer, tuple(texts[n:]))

    def _unpadded(self, texts: list[str]) -> int:
        n = len(texts)
        while n > 1 and texts[n - 1].strip().lower() == self.padding:
            n -= 1
        return min(n + self.padding_is_option, len(texts))

    def _listed(
        self, row: Mapping[str, str | None]
    ) -> tuple[list[Any], list[str], list[bool] | None]:
        cell: Any
        cell, beside = unpacked(row.get(self.options[0])), unpacked(row.get(self.beside or ""))
        if isinstance(cell, dict) and isinstance(
            texts := _first(cell, (*TEXT_FIELDS, "choices")), list
        ):
            beside = _first(cell, (*KEY_FIELDS, "labels"))
            cell = texts
        elif isinstance(cell, dict):
            marked = are_marks(list(cell.values())) and not self.answer
            cell, beside = ([*cell], [*cell.values()])[:: 1 if marked else -1]
        elif dialogues.is_chat(cell):
            beside = [
                _first(option, (*MARK_FIELDS * (not self.answer), *KEY_FIELDS)) for option in cell
            ]
            cell = [_first(option, TEXT_FIELDS) for option in cell]
        if isinstance(cell, list) and any(cell):
            filled = max(n for n, option in enumerate(cell) if option is not None) + 1
            cell = [*cell[:filled], *[self.padding or ""] * (len(cell) - filled)]
        if not isinstance(cell, list) or None in cell or any(map(_is_list_of_texts, cell)):
            raise ValueError(f"{self.options[0]!r} is not a list of options")
        if not isinstance(beside, list) or None in beside:
            return cell, [], None
        if len(beside) != len(cell):
            raise ValueError(f"it has {len(cell)} options, but labels for {len(beside)}")
        if not self.answer and are_marks(beside):
            return cell, [], [str(mark).lower() in _TRUE for mark in beside]
        return cell, list(map(str, beside)), None


def _is_list_of_texts(option: Any) -> bool:
    return isinstance(option, list) and len(option) > 1 and all(type(t) is str for t in option)


def _joined(cell: str | None) -> str | None:
    turns = unpacked(cell)
    return dialogues.text_of(turns) if isinstance(turns, list) else cell


def mark(cell: str) -> bool | None:
    """A cell of 0 or 1 in any spelling, or None for any other."""
    return {"1": True, "true": True, "0": False, "false": False}.get(label_names.fold(cell))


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
