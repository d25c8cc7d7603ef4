"""Multiple-choice and preference items: each becomes a run of rows, one an option."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import polars as pl

from corpus_stats.corpora.items import answers, finding
from corpus_stats.corpora.items.shapes import Item, Shape
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats import columns, limits
from corpus_stats.formats.stream import Batch, Batches, Context, json_objects, shown
from corpus_stats.schema import CORRECT, INCORRECT
from corpus_stats.settings.reading import Reading

NAME = "items with options"
#: What `context.how` says of a layout in which an option's place means nothing.
FIXED = "the right option is always first"
_UNANSWERED = ("", "-", "-1", "-1.0", "nan", "null", "n/a", "?", "hidden")
_IDS = ("questionid", "qid", "itemid", "promptid", "ind")
_SAMPLE = 1_000
#: A batch, with those of its rows that could be read.
_Read = tuple[Batch, dict[int, Item]]


@dataclass
class _Oddities:
    counts: Counter[str] = field(default_factory=Counter)
    first: dict[str, int] = field(default_factory=dict)

    def add(self, what: str, line: int) -> None:
        self.counts[what] += 1
        self.first.setdefault(what, line)


def recognises(first: Batch, context: Context) -> bool:
    return _shape(first, context) is not None


def _shape(first: Batch, context: Context) -> Shape | None:
    reading, names = context.dialect, first.frame.columns
    if not isinstance(reading, Reading) or reading.text_column:
        return None
    asked_for = reading.options_column or reading.answer_column
    paired = columns.text_columns(names) and not columns.find(names, ["ending0"])  # As SWAG is not.
    if not asked_for and ("hypothesis" in context.roles or paired):
        return None

    def chosen(given: str | None, flag: str) -> str | None:
        return given and columns.chosen(names, given, flag, context.name)

    options = [
        name
        for given in reading.options_column
        for name in finding.under(names, columns.fold(given)) * (given not in names)
        or [columns.chosen(names, given, "--options-column", context.name)]
    ]
    question = chosen(context.roles.get("premise"), "--premise-column")
    answer = chosen(reading.answer_column, "--answer-column")
    answer = answer or chosen(context.roles.get("label"), "--label-column")
    shape = finding.shape_of(first.frame, context.named, question, options, answer)
    if shape is None and asked_for:
        raise CorpusStatsError(
            f"{context.name}: cannot tell which of {listing(names)} hold the options. Give "
            f"{option('options_column')} a column of lists, or repeat it for each option's column.",
            flags=["--options-column"],
        )
    return shape


def rows(batches: Batches, context: Context) -> Batches:
    first = next(batches)
    shape = _shape(first, context)
    assert shape is not None
    roles = _roles(shape, first, context)
    read = (_items(batch, shape, context) for batch in chain([first], batches))
    form, held = _form(read, shape, context)
    odd, marked, leading = _Oddities(), 0, 0
    for batch, items in chain(held, read):
        labels: list[str] = []
        for row, item in items.items():
            marks = _marks(item, form)
            _check(item, marks, odd, batch, row)
            labels += (
                [(INCORRECT, CORRECT)[m] for m in marks] if marks else [""] * len(item.options)
            )
            marked += item.marks is not None
            leading += item.marks is not None and item.marks == sorted(item.marks, reverse=True)
        if items:
            yield _spread(batch, items, labels, shape, roles)
    if marked and leading == marked:
        context.how["order"] = FIXED
    for what, count in odd.counts.items():
        context.warnings.append(
            f"{count:,} of the items {'has' if count == 1 else 'have'} {what}, first on "
            f"{context.unit} {odd.first[what]}."
        )


def _roles(shape: Shape, first: Batch, context: Context) -> dict[str, str]:
    """Each new column is named after those that it comes from."""
    roles = {
        "premise": " + ".join(shape.question) or "(what the options share)",
        "hypothesis": " | ".join(shape.options),
        "label": shape.answer or "(with the options)",
        "option": "(option)",
        "record": "(record)",
    }
    context.roles |= {**roles, "score": None}
    context.class_names.clear()
    others = [name for name in first.frame.columns if name not in shape.columns]
    if not context.named or not columns.find(others, columns.ROLES["pair_id"]):
        context.roles.setdefault("pair_id", columns.find(others, _IDS))
    if unread := [name for name in others if name.endswith(("_targets", "_targets.choices"))]:
        context.notes.append(f"to read {listing(unread)} instead, pass --options-column.")
    return roles


def _items(batch: Batch, shape: Shape, context: Context) -> _Read:
    names = [name for name in shape.columns if name in batch.frame.columns]
    cells = zip(batch.lines, *(batch.frame[name].to_list() for name in names), strict=True)
    items = {}
    for row, (line, *values) in enumerate(cells):
        try:
            item = shape.read(dict(zip(names, values, strict=True)))
            if context.named and values == names:
                raise ValueError("it repeats the header")
            if not any(map(str.strip, item.options)):
                raise ValueError("all its options are empty")
            if len(item.options) > limits.OPTIONS:
                raise ValueError(f"it has over {limits.OPTIONS:,} options, which is the limit")
            if max(map(len, (item.question, *item.options))) > limits.TEXT_CHARACTERS:
                raise ValueError(
                    f"a text is over the limit of {limits.TEXT_CHARACTERS:,} characters"
                )
            items[row] = item
        except ValueError as error:
            context.reject(line, str(error))
    return batch, items


def _is_answered(item: Item) -> bool:
    return item.answer.lower() not in _UNANSWERED


def _form(read: Iterator[_Read], shape: Shape, context: Context) -> tuple[str, list[_Read]]:
    """How the answers name options, and the batches that had to be read to tell."""
    given = context.dialect.answer_form if isinstance(context.dialect, Reading) else None
    held: list[_Read] = []
    asked: list[answers.Asked] = []
    forms = [given] if given else list[str]()
    for batch, items in read if shape.answer and not given else ():
        held.append((batch, items))
        new = [(i.answer, i.options, i.keys) for i in items.values() if _is_answered(i)]
        # One answer of each spelling and size is enough, and may be all that settles it.
        asked += [*{(answer, len(o)): (answer, o, k) for answer, o, k in new}.values()][:_SAMPLE]
        asked += new[:: len(new) // _SAMPLE + 1]
        forms = answers.likeliest_forms(asked[-10 * _SAMPLE :])
        if len(forms) == 1 and len(asked) >= _SAMPLE // 2:
            break
    if forms[1:]:
        raise CorpusStatsError(
            f"{context.name}: the answers in {shape.answer!r}, such as {shown(asked[0][0])}, "
            + answers.asking(forms),
            flags=["--answer-form"],
        )
    if asked and not forms:
        raise CorpusStatsError(
            f"{context.name}: the answers in {shape.answer!r}, such as {shown(asked[0][0])}, name "
            f"none of the options. Give {option('answer_column')} a column of letters, positions "
            "or texts.",
            flags=["--answer-column"],
        )
    if forms:
        context.how["answers"] = answers.IN_WORDS[forms[0]]
    return forms[0] if forms else "text", held


def _marks(item: Item, form: str) -> list[bool] | None:
    """Which options are right. None where the item has no answer, as in a test set."""
    if item.marks is not None or not item.answer:
        return item.marks
    right = answers.positions(form, item.answer, item.options, item.keys)
    return [n in right for n in range(len(item.options))] if right or _is_answered(item) else None


def _check(item: Item, marks: list[bool] | None, odd: _Oddities, batch: Batch, row: int) -> None:
    if marks and sum(marks) != 1:
        odd.add("several right options" if any(marks) else "no right option", batch.lines[row])
    if len(set(map(str.strip, item.options))) < len(item.options):
        odd.add("a repeated option", batch.lines[row])


def _spread(
    batch: Batch, items: dict[int, Item], labels: list[str], shape: Shape, roles: dict[str, str]
) -> Batch:
    sizes = np.array([len(item.options) for item in items.values()])
    own = np.repeat(np.arange(len(sizes)), sizes)
    source = np.array(list(items))[own]
    position = np.arange(len(own)) - (np.cumsum(sizes) - sizes)[own]
    record = batch.frame.select(json_objects(batch, batch.frame.columns)).to_series()
    made = {
        "premise": pl.Series([item.question for item in items.values()]).gather(own),
        "hypothesis": pl.Series([text for item in items.values() for text in item.options]),
        "label": pl.Series(labels),
        "option": pl.Series(position).cast(pl.String),
        "record": record.gather(pl.Series(source).set(pl.Series(position > 0), None)),
    }
    kept = {c.name: c.gather(source) for c in batch.frame if c.name not in shape.columns}
    frame = pl.DataFrame(kept | {roles[role]: cells for role, cells in made.items()})
    literal = {name: marks.gather(source) for name, marks in batch.literal.items() if name in kept}
    return Batch(frame, batch.lines.gather(source), literal)
