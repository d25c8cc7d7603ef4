"""What layouts share: a batch's rows as records, and the lists and objects in their cells."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl

from corpus_stats.formats import columns, json_records
from corpus_stats.formats.stream import Batch, Context
from corpus_stats.schema import SIDES

#: A row by its dotted column names. Numbers are strings that are written back as numbers.
Record = dict[str, Any]
_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_SAMPLE_ROWS = 1_000


def records(batches: Iterable[Batch]) -> Iterator[tuple[int, Record]]:
    """Each row with its line. `json_records.from_records` makes batches of such rows again."""
    for batch in batches:
        typed = {name: marks.to_list() for name, marks in batch.literal.items()}
        rows = zip(batch.lines, batch.frame.iter_rows(named=True), strict=True)
        for index, (line, row) in enumerate(rows):
            record = {name: cell for name, cell in row.items() if cell is not None}
            for name, marks in typed.items():
                if marks[index]:
                    record[name] = json_records.parse(row[name]) if row[name] else None
            yield line, record


def sample(batch: Batch, name: str | None) -> list[Any]:
    """The first filled cells of a column, unpacked."""
    if name is None or name not in batch.frame.columns:
        return []
    return [unpacked(cell) for cell in batch.frame[name].head(_SAMPLE_ROWS).to_list() if cell]


def unpacked(cell: Any) -> Any:
    """A list or object that was saved as text, by JSON, Python or NumPy. Other cells are kept."""
    if not isinstance(cell, str) or cell[:1] + cell[-1:] not in ("[]", "{}"):
        return cell
    try:
        return json_records.parse(cell)
    except (ValueError, RecursionError):
        pass
    # NumPy leaves out the commas, and Python would read its strings as one.
    if re.fullmatch(rf"\[(?:(?:{_QUOTED})\s*)++\]", cell):
        cell = f"[{','.join(re.findall(_QUOTED, cell))}]"
    elif re.fullmatch(r"\[[-\d.\s]+\]", cell):
        cell = f"[{','.join(cell[1:-1].split())}]"
    try:
        with warnings.catch_warnings(action="ignore"):
            return json_records.parse(json.dumps(ast.literal_eval(cell)))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return cell


def as_list(cell: Any) -> list[Any]:
    """A list's items, a single value as a list of one, or nothing for an empty cell."""
    value = unpacked(cell)
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


def are_codes(cells: pl.Series) -> bool:
    """Whether these are ids such as ed7ypvh: no two alike, without spaces, and many with digits."""
    return bool(
        len(cells) > 2
        and cells.str.contains(r"^[[:alnum:]_:#.-]+$").all()
        and cells.is_unique().all()
        and cells.str.contains("[0-9]").sum() * 2 > len(cells)
    )


def texts(names: list[str], context: Context) -> dict[str, str]:
    """The columns of the premise and the hypothesis, as far as flags and names tell."""
    usual = dict(zip(SIDES, columns.text_columns(names) or (), strict=False))
    given = {side: context.roles.get(side, usual.get(side)) for side in SIDES}
    found = {side: name and columns.meant(names, name) for side, name in given.items()}
    return {side: name for side, name in found.items() if name}
