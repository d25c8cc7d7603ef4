"""An item's record with new options, another order of them or another key, in its own layout.

Every record is read back, and one that does not say what was meant stops the export.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from string import ascii_lowercase

from corpus_stats.corpora import roles
from corpus_stats.corpora.cells import unpacked
from corpus_stats.corpora.edits import Edit
from corpus_stats.corpora.items import answers, finding, keys, moving
from corpus_stats.corpora.items.keying import Keying
from corpus_stats.corpora.items.respelling import respelt
from corpus_stats.corpora.items.shapes import Item, mark
from corpus_stats.corpora.layouts.options import shape_in
from corpus_stats.corpora.original import Records
from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import columns, records
from corpus_stats.formats.json_records import as_cell
from corpus_stats.formats.records import Cell
from corpus_stats.formats.stream import Context
from corpus_stats.settings.reading import Reading

_SAMPLE_ROWS, _ENOUGH = 500, 20
#: Columns of such names say something of each option, and so move with it.
_OF_AN_OPTION = re.compile(
    "model|generator|source|score|rating|reward|votes|points|prob|length|explanation|rationale"
    "|feedback|option|choice"
)
_COMPARES = re.compile("margin|advantage|(score|rating|reward)diff")
_NAMES_ONE = re.compile(r"(?i:answer|option|choice)(?: is|:)? \(?[A-J]\b")
#: Such as a judge's results, whose verdicts lie too deep to be looked at.
_HOLDS_RECORDS = re.compile(r"""[\[\s]*\{\s*["']""")
Row = dict[str, Cell]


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
        #: The form of each column that holds the key. A file may hold it twice.
        self.forms = {self.shape.answer: keying.form} if self.shape.answer else {}
        #: Columns that say something of each option: lists, or a column for each.
        self.lists: list[str] = []
        self.families: list[list[str]] = []
        #: Those lists, and the first columns of those families, that mark the right options.
        self.marking: set[str] = set()
        #: Other columns that look as if they did, or that name options. They are left as they are.
        self.unsure: list[str] = []
        self.sample: list[tuple[Row, Item]] = []
        for at in range(0, len(batch.lines), len(batch.lines) // _SAMPLE_ROWS + 1):
            with suppress(ValueError):
                self.sample.append((row := records.row(batch, at), self._read(row)))
        others = [name for name in names if name not in self.shape.columns]
        for name in others:
            self._look_at(name)
        self._find_families(others)

    def _read(self, row: Row) -> Item:
        item = self.shape.read({name: cell.text for name, cell in row.items()})
        if item.marks is not None or not self.shape.answer:
            return item
        right = keys.right(self.forms[self.shape.answer], item) or ()
        return replace(item, marks=[n in right for n in range(len(item.options))])

    def _look_at(self, name: str) -> None:
        filled = [(r[name].text, item) for r, item in self.sample if name in r and r[name].text]
        sizes = [(unpacked(text), len(i.options) + len(i.padding)) for text, i in filled]
        if filled and all(isinstance(cell, list) and len(cell) == n for cell, n in sizes):
            certain = _OF_AN_OPTION.search(columns.fold(name)) or len({n for _, n in sizes}) > 1
            if self._marks_the_key(name):
                self.marking.add(name)
            (self.lists if certain or name in self.marking else self.unsure).append(name)
            return
        keyed = [(replace(item, answer=text.strip()), _right(item)) for text, item in filled]
        keyed = [(item, right) for item, right in keyed if right]
        varied = len(keyed) >= _ENOUGH and len({right for _, right in keyed}) > 1
        for form in answers.IN_WORDS if keyed else ():
            named = [(keys.named(form, item), right) for item, right in keyed]
            agree = sum(bool(own and {*own} >= {*right}) for own, right in named) / len(named)
            if agree >= 0.99 and (varied or finding.answer_columns([name], self.shape)):
                self.forms[name] = form
                return
        lettered = sum(bool(keys.named("letter", item)) for item, _ in keyed) * 2 > len(keyed)
        numbered = len({item.answer for item, _ in keyed}) > 1 and any(
            sum(bool(keys.named(form, item)) for item, _ in keyed) >= 0.8 * len(keyed)
            for form in ("from-0", "from-1")
        )
        named_so = _COMPARES.search(columns.fold(name))
        within = any(_NAMES_ONE.search(text) or _HOLDS_RECORDS.match(text) for text, _ in filled)
        prompts = sum(all(own in text for own in item.options) for text, item in filled)
        if keyed and (lettered or numbered or named_so or within or prompts * 2 > len(filled)):
            self.unsure.append(name)

    def _find_families(self, others: Sequence[str]) -> None:
        """Such as model_a and model_b, beside response_a and response_b."""
        most = max((len(item.options) for _, item in self.sample), default=0)
        letters = [*ascii_lowercase[:most]]
        if self.shape.first_is_right:
            ends = ["chosen", "rejected"][: len(self.shape.options)]
        else:
            ends = finding.suffixes(self.shape) if self.shape.options[1:] else letters
        numbers = [str(n) for n in range(most + 1)]
        folded = {columns.fold(name): name for name in others}
        for own in (ends, letters, numbers[:-1], numbers[1:]):
            for stem, family in _families(folded, own):
                if any({*family} & {*known} for known in self.families):
                    continue
                # Numbered in another way than the options, they may be those of raters or models.
                named = family[0].endswith(f".{self.shape.options[0]}") or _OF_AN_OPTION.search(
                    stem
                )
                if self._marks_the_key(*family):
                    self.marking.add(family[0])
                if family[0] in self.marking or (own is ends and named):
                    self.families.append(family)
                else:
                    self.unsure += family
        self.unsure = [n for n in self.unsure if not any(n in own for own in self.families)]

    def _marks_the_key(self, *names: str) -> bool:
        """Whether a list, or a column for each option, is true of just the right options."""
        marked = []
        for row, item in self.sample:
            cells = [row[name].text if name in row else "" for name in names]
            if _right(item) and any(cells):
                own = cells if names[1:] else map(as_cell, unpacked(cells[0]))
                marked.append([*map(mark, own)][: len(item.options)] == item.marks)
        return len(marked) >= min(_ENOUGH, len(self.sample)) and all(marked)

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
        if (tuple(item.options), _right(item)) != (edit.old.texts, edit.old.keys):
            raise ValueError
        order = list(edit.order or range(len(item.options)))
        if shape.first_is_right:  # The place is the key, so the new key changes places.
            key = edit.new.keys[0]
            order[0], order[key] = key, 0
        right = tuple(n for n, old in enumerate(order) if old in edit.new.keys)
        move = moving.Move(shape, item, order, edit.new.texts, right)
        new = row | move.options(row)
        for name in (name for name in self.lists if name in row):
            moved = move.marks if right and name in self.marking else move.along
            new[name] = moving.refilled(row[name], moved(unpacked(row[name].text)))
        for family in self.families:
            cells = [row.get(name, Cell("", True)) for name in family]
            if right and family[0] in self.marking and all(c.text for c in cells[: len(order)]):
                new |= move.marked(row, family[: len(order)])
            else:
                new |= dict(zip(family, move.along(cells), strict=True))
        after = self.shape.read({name: cell.text for name, cell in new.items()})
        for name, form in self.forms.items() if right else ():
            if name == shape.answer or (name in row and row[name].text):
                new[name] = self._answer(name, form, row, after, right)
        back = self._read(new)
        meant = [edit.new.texts[old] for old in order]
        if (back.question, back.options, _right(back)) != (item.question, meant, right):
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


def _right(item: Item) -> tuple[int, ...]:
    return tuple(n for n, mark in enumerate(item.marks or ()) if mark)


def _families(folded: Mapping[str, str], ends: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """Columns whose names differ only in having each of `ends`, with the rest of their name."""
    for key in folded if ends[1:] and ends[0] else ():
        for found in re.finditer(re.escape(ends[0]), key):
            start, end = key[: found.start()], key[found.end() :]
            family = [folded.get(start + own + end, "") for own in ends]
            in_a_number = ends[0].isdigit() and (start[-1:].isdigit() or end[:1].isdigit())
            if all(family) and not in_a_number and not (start + end).isdigit():
                yield start + end, family
