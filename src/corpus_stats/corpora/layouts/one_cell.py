"""Both texts in one cell, as in SemRel: on two lines, around a tab or [SEP], or as a list."""

import re
from collections.abc import Iterator
from typing import Any

from corpus_stats.corpora import cells
from corpus_stats.formats import columns
from corpus_stats.formats.json_records import from_records
from corpus_stats.formats.stream import Batch, Batches, Context
from corpus_stats.schema import SIDES

NAME = "both texts in one cell"
_COLUMNS = ("text", "texts", "sentences", "sentencepair", "textpair", "pair")
_MARKS = (r"\[SEP\]|(?:</s> ?){1,2}|\|\|\|", r"\t", r"[\r\n]+", r"\\n")


def recognises(first: Batch, context: Context) -> bool:
    found = cells.sample(first, _column(first.frame.columns, context))
    return sum(_halves(cell) is not None for cell in found) * 4 >= 3 * len(found) > 0


def rows(batches: Batches, context: Context) -> Batches:
    def split() -> Iterator[tuple[int, cells.Record]]:
        name = None
        for line, record in cells.records(batches):
            name = name or _column(list(record), context)
            if halves := _halves(cells.unpacked(record.pop(name or "", None))):
                context.roles |= {side: side for side in SIDES}
                yield line, record | dict(zip(SIDES, halves, strict=True))
            else:
                context.reject(line, f"{name!r} does not hold exactly two texts, unlike the others")

    return from_records(split(), context)


def _column(names: list[str], context: Context) -> str | None:
    """The column that both flags name, or one of a usual name where there are no two texts."""
    premise, hypothesis = (context.roles.get(side) for side in SIDES)
    if premise and premise == hypothesis:
        return columns.meant(names, premise)
    if context.roles.keys() & set(SIDES) or columns.text_columns(names):
        return None
    return columns.find(names, _COLUMNS)


def _halves(cell: Any) -> list[str] | None:
    if isinstance(cell, list):
        return cell if len(cell) == 2 and all(type(text) is str for text in cell) else None
    for mark in _MARKS if isinstance(cell, str) else ():
        if len(parts := [part.strip() for part in re.split(mark, cell) if part.strip()]) == 2:
            return parts
    return None
