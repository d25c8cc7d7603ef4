"""Multiple-choice and preference items: each becomes a run of rows, one an option."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import polars as pl

from corpus_stats.corpora import cells, starting_query
from corpus_stats.corpora.items import finding
from corpus_stats.corpora.items.keying import Keying
from corpus_stats.corpora.items.shapes import Item, Shape
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats import columns, limits
from corpus_stats.formats.stream import Batch, Batches, Context, json_objects, shown
from corpus_stats.schema import CORRECT, INCORRECT
from corpus_stats.settings.reading import Reading

NAME = "items with options"
#: What `context.how` says of a layout in which an option's place means nothing.
FIXED = "the right option is always first"
_IDS = ("questionid", "qid", "itemid", "promptid", "ind")


@dataclass
class _Oddities:
    counts: Counter[str] = field(default_factory=Counter)
    first: dict[str, int] = field(default_factory=dict)

    def add(self, what: str, line: int) -> None:
        self.counts[what] += 1
        self.first.setdefault(what, line)


def recognises(first: Batch, context: Context) -> bool:
    return shape_in(first, context) is not None


def shape_in(first: Batch, context: Context) -> Shape | None:
    reading, names = context.dialect, first.frame.columns
    if not isinstance(reading, Reading) or reading.text_column:
        return None
    asked_for = reading.options_column or reading.answer_column or reading.question_column
    paired = columns.text_columns(names) and not columns.find(names, ["ending0"])  # As SWAG is not.
    if not asked_for and (
        "hypothesis" in context.roles or paired or _offers_classes(first, context)
    ):
        return None

    def chosen(given: str | None, flag: str) -> str | None:
        return given and columns.chosen(names, given, flag, context.name)

    options = [
        name
        for given in reading.options_column
        for name in finding.under(names, columns.fold(given)) * (given not in names)
        or [columns.chosen(names, given, "--options-column", context.name)]
    ]
    flag = "--question-column" if reading.question_column else "--premise-column"
    question = chosen(context.roles.get("premise"), flag)
    answer = chosen(
        context.roles.get("label") if reading.answer_column else None, "--answer-column"
    )
    answer = answer or chosen(context.roles.get("label"), "--label-column")
    shape = finding.shape_of(first.frame, context.named, question, options, answer)
    if shape is None and (asked_for or _has_unread_options(first)):
        raise CorpusStatsError(
            f"{context.name}: cannot tell which of {listing(names)} hold the options. Give "
            f"{option('options_column')} a column of lists, or repeat it for each option's column. "
            f"{starting_query.advice(first.frame, of_items=True)} For one text a row, pass "
            f"{option('text_column')}.",
            flags=["--options-column", "--select"],
        )
    if shape and not options:
        _require_one_list(first, context)
    return shape


def _offers_classes(first: Batch, context: Context) -> bool:
    """An annotation tool that offers the same options for every text has asked for its class."""
    if "votes" not in context.how or "options" not in first.frame.columns:
        return False
    offered = {str(sorted(map(str, cells.as_list(c)))) for c in cells.sample(first, "options")}
    return len(offered) == 1


def _has_unread_options(first: Batch) -> bool:
    """Read as single texts, such items would be tested for no cue between options."""
    names = columns.filled(first.frame, first.frame.columns)
    frame, listed = first.frame, columns.find(names, ["options", "choices"])
    if listed and frame[listed].n_unique() * 2 > len(frame) > 1:
        return True
    has_letters = any(frame[name].str.contains(r"^\(?[A-Ea-e]\)?$").all() for name in names)
    return has_letters and any(frame[name].str.contains(r'^\["[^"]*", ?"').all() for name in names)


def _require_one_list(first: Batch, context: Context) -> None:
    name, *others = finding.option_lists(first.frame) or [""]
    for other in others:
        if cells.sample(first, name) != cells.sample(first, other):
            raise CorpusStatsError(
                f"{context.name}: {listing([name, other])} could each hold the options, and they "
                f"differ. Pass {option('options_column', name)} or "
                f"{option('options_column', other)}.",
                flags=["--options-column"],
            )


def rows(batches: Batches, context: Context) -> Batches:
    first = next(batches)
    shape = shape_in(first, context)
    assert shape is not None
    keying = Keying(shape, first, context)
    shape = keying.shape
    roles = _roles(shape, first, context)
    odd, marked, leading = _Oddities(), 0, 0
    for batch in chain([first], batches):
        items = keying.marked(batch, _items(batch, shape, context))
        lines, labels = batch.lines.to_list(), list[str]()
        for row, item in items.items():
            _check(item, odd, lines[row])
            marks = item.marks
            labels += (
                [(INCORRECT, CORRECT)[m] for m in marks] if marks else [""] * len(item.options)
            )
            if marks and not (shape.answer or shape.winners):
                marked += 1
                leading += marks == sorted(marks, reverse=True)
        if items:
            yield _spread(batch, items, labels, shape, roles)
    keying.finish()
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
        "hypothesis": " | ".join(shape.options) or "(in the question)",
        "label": shape.answer or " | ".join(shape.winners) or "(with the options)",
        "option": "(option)",
        "record": "(record)",
        "padding": "(padding)",
    }
    context.roles |= {**roles, "score": None}
    context.class_names.clear()
    others = [name for name in first.frame.columns if name not in shape.columns]
    if not context.named or not columns.find(others, columns.ROLES["pair_id"]):
        context.roles.setdefault("pair_id", columns.find(others, _IDS))
    if unread := [name for name in others if name.endswith(("_targets", "_targets.choices"))]:
        context.notes.append(f"to read {listing(unread)} instead, pass --options-column.")
    return roles


def _items(batch: Batch, shape: Shape, context: Context) -> dict[int, Item]:
    """Those of a batch's rows that can be read, by their place in it."""
    names = [name for name in shape.columns if name in batch.frame.columns]
    found = zip(batch.lines, *(batch.frame[name].to_list() for name in names), strict=True)
    items = {}
    for row, (line, *values) in enumerate(found):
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
    return items


def _check(item: Item, odd: _Oddities, line: int) -> None:
    if item.marks and sum(item.marks) != 1:
        odd.add("several right options" if any(item.marks) else "no right option", line)
    if len(set(map(str.strip, item.options))) < len(item.options):
        odd.add("a repeated option", line)
    if len(item.options) == 1:
        odd.add("only one option", line)
    if item.padding:
        odd.add(f"padding such as {shown(item.padding[0])}, which is left out", line)


def _spread(
    batch: Batch, items: dict[int, Item], labels: list[str], shape: Shape, roles: dict[str, str]
) -> Batch:
    sizes = np.array([len(item.options) for item in items.values()])
    own = np.repeat(np.arange(len(sizes)), sizes)
    source = np.array(list(items))[own]
    position = np.arange(len(own)) - (np.cumsum(sizes) - sizes)[own]
    record = batch.frame.select(json_objects(batch, batch.frame.columns)).to_series()
    later, padding = pl.Series(position > 0), pl.Series([len(i.padding) for i in items.values()])
    made = {
        "premise": pl.Series([item.question for item in items.values()]).gather(own),
        "hypothesis": pl.Series([text for item in items.values() for text in item.options]),
        "label": pl.Series(labels),
        "option": pl.Series(position).cast(pl.String),
        "record": record.gather(pl.Series(source).set(later, None)),
        "padding": padding.cast(pl.String).gather(pl.Series(own).set(later, None)),
    }
    kept = {c.name: c.gather(source) for c in batch.frame if c.name not in shape.columns}
    frame = pl.DataFrame(kept | {roles[role]: own for role, own in made.items()})
    literal = {name: marks.gather(source) for name, marks in batch.literal.items() if name in kept}
    return Batch(frame, batch.lines.gather(source), literal)
