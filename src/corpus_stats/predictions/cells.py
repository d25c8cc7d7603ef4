"""Cells that hold lists, and scores that come with their labels."""

import ast
import json
import warnings
from typing import Any

import polars as pl

from corpus_stats.formats import limits
from corpus_stats.formats.table import Table
from corpus_stats.predictions.naming import number_of
from corpus_stats.predictions.values import Outputs, as_numbers, with_probabilities


def parsed(cell: str) -> Any:
    """A list as JSON or Python writes it (pandas saves the latter in CSV); None if it is not."""
    if not (cell := cell.strip()).startswith("["):
        return None
    try:
        return json.loads(cell)
    except (ValueError, RecursionError):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.literal_eval(cell)
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return None


def first_filled(cells: pl.Series) -> str:
    return next((cell for cell in cells if cell.strip()), "")


def scored_labels(rows: list[list[tuple[Any, Any]]], table: Table, source: str) -> Outputs:
    """Outputs from each row's labels and scores, in whatever order. An empty row is a blank."""
    named = [{_class(label): str(score) for label, score in row} for row in rows]
    for number, row in enumerate(rows):
        if len(named[number]) < len(row):
            raise table.error(number, "a label has two scores. Keep one.")
        if not all(
            label is not None and str(label).strip() and score != "" for label, score in row
        ):
            raise table.error(number, "a score has no label, or a label no score. Correct it.")
    names = list(dict.fromkeys(name for row in named for name in row))
    limits.check_columns(table.name, len(names))
    if all(name.isdecimal() for name in names):
        names.sort(key=int)
    cells = pl.DataFrame({name: [row.get(name, "") for row in named] for name in names})
    scores = pl.DataFrame([as_numbers(column, table) for column in cells]).iter_rows(named=True)
    # Of equal scores, the one that the tool put first wins.
    best = [
        max((name for name in row if own[name] is not None), key=own.__getitem__, default="")
        for row, own in zip(named, scores, strict=False)
    ]
    found = Outputs(pl.Series(best, dtype=pl.String), notes=[f"Read as the output of {source}."])
    # LABEL_0 and LABEL_2 alone are the top two of three.
    gaps = names and names[-1].isdecimal() and names[0].isdecimal() and int(names[-1]) >= len(names)
    if len(names) > 1 and not gaps and all(len(row) in (0, len(names)) for row in named):
        return with_probabilities(found, cells, table)
    found.notes.append("Not every label has a score in every row, so no probabilities are kept.")
    return found


def _class(label: object) -> str:
    number = number_of(str(label))
    return str(label).strip() if number is None else str(number)
