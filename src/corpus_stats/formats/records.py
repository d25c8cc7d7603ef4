"""Records as cells of text, which keep each number as it was typed, and as a typed frame."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from corpus_stats.formats.json_records import parse
from corpus_stats.formats.stream import Batch, json_objects

NUMBER = r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$"


class Cell(NamedTuple):
    text: str
    #: Whether the text is JSON: a number, a list or, if it is empty, null.
    literal: bool = False

    @property
    def value(self) -> Any:
        return parse(self.text or "null") if self.literal else self.text


#: New cells, by the place of their record and then by their column.
Cells = Mapping[int, Mapping[str, Cell]]


def _marks(batch: Batch, name: str) -> pl.Series:
    unmarked = pl.repeat(False, len(batch.lines), eager=True)
    return batch.literal.get(name, unmarked).fill_null(False)


def row(batch: Batch, at: int) -> dict[str, Cell]:
    return {
        name: Cell(text, name in batch.literal and bool(batch.literal[name][at]))
        for name, text in batch.frame.row(at, named=True).items()
        if text is not None
    }


def stacked(batches: Sequence[Batch]) -> Batch:
    typed = dict.fromkeys(name for batch in batches for name in batch.literal)
    return Batch(
        pl.concat([batch.frame for batch in batches], how="diagonal"),
        pl.concat([batch.lines for batch in batches]),
        {name: pl.concat([_marks(b, name).alias("") for b in batches]) for name in typed},
    )


def taken(batch: Batch, rows: Sequence[int]) -> Batch:
    at = pl.Series(rows, dtype=pl.Int64)
    literal = {name: marks.gather(at) for name, marks in batch.literal.items()}
    return Batch(batch.frame[at], batch.lines.gather(at), literal)


def beside(batch: Batch, more: Batch) -> Batch:
    """With more columns, which replace any of their names."""
    columns = {cells.name: cells for cells in (*batch.frame, *more.frame)}
    literal = {n: marks for n, marks in batch.literal.items() if n not in more.frame.columns}
    return Batch(pl.DataFrame(columns), more.lines, {**literal, **more.literal})


def renamed(batch: Batch, names: Mapping[str, str]) -> Batch:
    """Only the columns that `names` has, in its order."""
    frame = pl.DataFrame({new: batch.frame[old] for old, new in names.items()})
    return Batch(frame, batch.lines, {names[n]: m for n, m in batch.literal.items() if n in names})


def changed(batch: Batch, cells: Cells) -> Batch:
    for name in dict.fromkeys(name for own in cells.values() for name in own):
        new = {at: own[name] for at, own in sorted(cells.items()) if name in own}
        texts = batch.frame[name].clone().scatter([*new], [cell.text for cell in new.values()])
        marks = _marks(batch, name).clone().scatter([*new], [cell.literal for cell in new.values()])
        batch = beside(batch, Batch(texts.to_frame(), batch.lines, {name: marks}))
    return batch


def nested(batch: Batch) -> Batch:
    """Columns such as `question.stem` as objects again, unless `question` is a column too."""
    names = batch.frame.columns
    for parent in dict.fromkeys(name.partition(".")[0] for name in names if "." in name):
        if parent in names or not parent:
            continue
        inner = {n: n.partition(".")[2] for n in names if n.startswith(f"{parent}.")}
        members = nested(renamed(batch, inner))
        objects = as_json(members).alias(parent).replace("{}", None)
        batch = beside(batch, Batch(objects.to_frame(), batch.lines, {parent: objects != ""}))
        names = list(dict.fromkeys(parent if name in inner else name for name in names))
    return renamed(batch, {name: name for name in names})


def as_json(batch: Batch) -> pl.Series:
    return batch.frame.select(json_objects(batch, batch.frame.columns)).to_series()


def typed(batch: Batch) -> pl.DataFrame:
    """A column whose values share no exact type holds their text."""
    return pl.DataFrame(
        {
            cells.name: _typed(cells.alias("cell"), _marks(batch, cells.name))
            for cells in batch.frame
        }
    )


def _typed(cells: pl.Series, literal: pl.Series) -> pl.Series:
    cells = cells.set((literal & (cells == "")).fill_null(False), None)
    if not cells.count() or not literal.filter(cells.is_not_null()).all():
        return cells
    if cells.str.contains(NUMBER).all():
        kind = pl.Float64 if cells.str.contains("[.eE]").any() else pl.Int64
        numbers = cells.cast(kind, strict=False)
        return numbers if numbers.count() == cells.count() else cells
    values = [None if text is None else json.loads(text) for text in cells]
    try:
        found = pl.Series(values)
        return found if json.dumps(found.to_list()) == json.dumps(values) else cells
    except (TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
        return cells
