"""What the other columns of a file of items say of the options, and so whether they follow them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from string import ascii_lowercase

from corpus_stats.corpora.cells import unpacked
from corpus_stats.corpora.items import answers, finding, keys
from corpus_stats.corpora.items.shapes import Item, Shape, mark
from corpus_stats.formats import columns
from corpus_stats.formats.json_records import as_cell
from corpus_stats.formats.records import Cell

_ENOUGH = 20
#: Numbers that name the right option this much more often than chance are somebody's answers.
_ABOVE_CHANCE = 0.15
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


class Companions:
    def __init__(
        self, names: Sequence[str], shape: Shape, sample: Sequence[tuple[Row, Item]]
    ) -> None:
        self.shape, self.sample = shape, sample
        #: The form of each column that holds the key a second time.
        self.copies: dict[str, str] = {}
        #: Columns that say something of each option: lists, or a column for each.
        self.lists: list[str] = []
        self.families: list[list[str]] = []
        #: Those lists, and the first columns of those families, that mark the right options.
        self.marking: set[str] = set()
        #: Other columns that look as if they did, or that name options. They are left as they are.
        self.unsure: list[str] = []
        others = [name for name in names if name not in shape.columns]
        for name in others:
            self._look_at(name)
        self._find_families(others)

    @property
    def moving(self) -> list[str]:
        return [*self.copies, *self.lists, *(name for own in self.families for name in own)]

    def _look_at(self, name: str) -> None:
        filled = [(r[name].text, item) for r, item in self.sample if name in r and r[name].text]
        sizes = [(unpacked(text), len(i.options) + len(i.padding)) for text, i in filled]
        if filled and all(isinstance(cell, list) and len(cell) == n for cell, n in sizes):
            follows = self._follows([name], columns.fold(name)) or len({n for _, n in sizes}) > 1
            (self.lists if follows else self.unsure).append(name)
            return
        keyed = [replace(item, answer=text.strip()) for text, item in filled if right_of(item)]
        varied = len(keyed) >= _ENOUGH and len({*map(right_of, keyed)}) > 1
        for form in answers.IN_WORDS if keyed else ():
            agree = sum(is_key(form, item) for item in keyed) / len(keyed)
            if agree >= 0.99 and (varied or finding.answer_columns([name], self.shape)):
                self.copies[name] = form
                return
        if keyed and (_COMPARES.search(columns.fold(name)) or _name_options(keyed)):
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
        other_ends = [own for own in (letters, numbers[:-1], numbers[1:]) if own != ends]
        for own in (ends, *other_ends):
            for stem, family in _families(folded, own):
                if any({*family} & {*known} for known in self.families):
                    continue
                if own is ends:
                    beside = family[0].endswith(f".{self.shape.options[0]}")
                    follows = self._follows(family, stem) or beside
                else:  # They may be those of raters or models, so their name is no evidence.
                    follows = self._follows(family, "")
                if follows:
                    self.families.append(family)
                else:
                    self.unsure += family
        self.unsure = [n for n in self.unsure if not any(n in own for own in self.families)]

    def _follows(self, names: Sequence[str], stem: str) -> bool:
        """Whether a list, or a column for each option, clearly speaks of the options."""
        rows = []
        for row, item in self.sample:
            cells = [row[name].text if name in row else "" for name in names]
            if right_of(item) and any(cells):
                own = cells if names[1:] else [*map(as_cell, unpacked(cells[0]))]
                rows.append((own[: len(item.options)], item))
        keyed = sum(bool(right_of(item)) for _, item in self.sample)
        marks = all([*map(mark, own)] == item.marks for own, item in rows)
        if marks and len(rows) >= min(_ENOUGH, max(keyed, 1)):
            self.marking.add(names[0])
            return True
        return bool(_OF_AN_OPTION.search(stem)) and not _are_answers(rows, "model" in stem)


def is_key(form: str, item: Item) -> bool:
    """Whether its answer names its right options and no more. Two options may share a text."""
    named, right = keys.named(form, item) or [], right_of(item)
    if form == "text" and not isinstance(unpacked(item.answer), list):
        return {*named} >= {*right}
    return sorted(named) == [*right]


def _name_options(items: Sequence[Item]) -> bool:
    """Whether the `answer` of these items, which is another column's cell, refers to options."""

    def share(form: str) -> float:
        return sum(bool(keys.named(form, item)) for item in items) / len(items)

    spelt_out = sum(
        all(own in item.answer for own in item.options)
        or bool(re.fullmatch(f"[01]{{{len(item.options)}}}", item.answer))
        for item in items
    )
    return (
        max(share("letter"), share("text"), spelt_out / len(items)) > 0.5
        or (len({i.answer for i in items}) > 1 and max(share("from-0"), share("from-1")) >= 0.8)
        or any(_NAMES_ONE.search(i.answer) or _HOLDS_RECORDS.match(i.answer) for i in items)
    )


def _are_answers(rows: Sequence[tuple[Sequence[str], Item]], of_models: bool) -> bool:
    """Whether these cells are the picks or verdicts of as many models or raters as options."""
    cells = [(n, text.strip(), item) for own, item in rows for n, text in enumerate(own) if text]
    if not cells:
        return False
    texts = [text for _, text, _ in cells]
    if of_models and all(mark(text) is not None for text in texts):
        return True
    # What says which model wrote an option is a name, and not a reply.
    replies = sum(bool(_NAMES_ONE.search(text)) or len(text.split()) > 4 for text in texts)
    if of_models and replies > len(texts) / 4:
        return True
    for form in answers.IN_WORDS:
        named = [(n, answers.positions(form, t, i.options, i.keys), i) for n, t, i in cells]
        if sum(bool(own) for _, own, _ in named) < 0.8 * len(cells):
            continue
        elsewhere = sum(bool(own) and n not in own for n, own, _ in named)
        excess = sum(
            bool({*own} & {*right_of(item)}) - len(right_of(item)) / len(item.options)
            for _, own, item in named
        )
        may_be_scores = not of_models and all(text[:1].isdigit() for text in texts)
        if excess > _ABOVE_CHANCE * len(cells) if may_be_scores else elsewhere > len(cells) / 4:
            return True
    return False


def right_of(item: Item) -> tuple[int, ...]:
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
