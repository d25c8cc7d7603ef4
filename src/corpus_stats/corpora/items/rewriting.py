"""An item's record with new options, another order of them or another key, in its own layout.

Every record is read back, and one that does not say what was meant stops the export.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from corpus_stats.corpora import roles
from corpus_stats.corpora.cells import unpacked
from corpus_stats.corpora.edits import Edit
from corpus_stats.corpora.items import keys, moving
from corpus_stats.corpora.items.companions import Companions, Row, is_key, right_of
from corpus_stats.corpora.items.keying import Keying
from corpus_stats.corpora.items.respelling import respelt
from corpus_stats.corpora.items.shapes import Item
from corpus_stats.corpora.layouts.options import shape_in
from corpus_stats.corpora.original import Records
from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import records
from corpus_stats.formats.records import Cell
from corpus_stats.formats.stream import Context
from corpus_stats.settings.reading import Reading

_SAMPLE_ROWS = 500


class Rewriter:
    def __init__(self, run: Records, reading: Reading) -> None:
        batch, names = run.batch, run.batch.frame.columns
        forms = {words: form for form, words in keys.IN_WORDS.items()}
        reading = reading.model_copy(update={"answer_form": forms.get(run.how.get("answers", ""))})
        context = Context(run.split.name, reading, roles={**roles.given(reading)})
        context.named = not all(name.isdigit() for name in names)
        if (shape := shape_in(batch, context)) is None:
            raise CorpusStatsError(f"The items of {run.split.name!r} cannot be edited here.")
        keying = Keying(shape, batch, context)
        self.batch, self.shape = batch, keying.shape
        self._form = keying.form
        self.sample: list[tuple[Row, Item]] = []
        for at in range(0, len(batch.lines), len(batch.lines) // _SAMPLE_ROWS + 1):
            with suppress(ValueError):
                self.sample.append((row := records.row(batch, at), self._read(row)))
        self.others = Companions(names, self.shape, self.sample)

    def _read(self, row: Row) -> Item:
        item = self.shape.read({name: cell.text for name, cell in row.items()})
        if item.marks is not None or not self.shape.answer:
            return item
        right = keys.right(self._form, item) or ()
        return replace(item, marks=[n in right for n in range(len(item.options))])

    def cells(self, at: int, edit: Edit) -> Row:
        """Those of a record's cells that change."""
        row = records.row(self.batch, at)
        try:
            new = self._rewritten(row, edit)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise CorpusStatsError(
                f"The item {edit.name} cannot be changed in the layout that its file has, so "
                "nothing was written. Change it in the file itself, or run the corpus with a "
                "--select query that gives a list of options and the key's position."
            ) from None
        return {name: cell for name, cell in new.items() if cell != row.get(name)}

    def _rewritten(self, row: Row, edit: Edit) -> Row:
        item, shape = self._read(row), self.shape
        if (tuple(item.options), right_of(item)) != (edit.old.texts, edit.old.keys):
            raise ValueError
        order = list(edit.order or range(len(item.options)))
        if shape.first_is_right:  # The place is the key, so the new key changes places.
            key = edit.new.keys[0]
            order[0], order[key] = key, 0
        right = tuple(n for n, old in enumerate(order) if old in edit.new.keys)
        move = moving.Move(shape, item, order, edit.new.texts, right)
        new = row | move.options(row)
        for name in (name for name in self.others.lists if name in row):
            moved = move.marks if right and name in self.others.marking else move.along
            new[name] = moving.refilled(row[name], moved(unpacked(row[name].text)))
        for family in self.others.families:
            cells = [row.get(name, Cell("", True)) for name in family]
            if (
                right
                and family[0] in self.others.marking
                and all(c.text for c in cells[: len(order)])
            ):
                new |= move.marked(row, family[: len(order)])
            else:
                new |= dict(zip(family, move.along(cells), strict=True))
        after = self.shape.read({name: cell.text for name, cell in new.items()})
        if shape.answer and right:
            new[shape.answer] = self._answer(shape.answer, self._form, row, after, right)
        for name, form in self.others.copies.items():
            if not (right and name in row and row[name].text):
                continue
            own, meant_key = replace(item, answer=row[name].text.strip()), right
            if edit.old.keys and not is_key(form, own):  # It keeps the option that it named.
                named = keys.named(form, own) or ()
                meant_key = tuple(n for n, old in enumerate(order) if old in named)
            if meant_key:
                new[name] = self._answer(name, form, row, after, meant_key)
        back = self._read(new)
        meant = [edit.new.texts[old] for old in order]
        if (back.question, back.options, right_of(back)) != (item.question, meant, right):
            raise ValueError
        return new

    def _answer(self, name: str, form: str, row: Row, item: Item, right: Sequence[int]) -> Cell:
        """Spelt like the record's own answer or, if it has none, like another's."""
        rows = chain([row], (other for other, _ in self.sample))
        for like in (own[name] for own in rows if name in own):
            answered = keys.is_answered(replace(item, answer=like.text.strip()))
            usable = like.text and (answered or form.endswith("is-first"))
            if usable and (text := respelt(form, like.text, item, right)) is not None:
                return Cell(text, like.literal and bool(re.fullmatch(r"[-\d.]+|\[.*\]", text)))
        raise ValueError
