"""Workbooks, with their other sheets, styles and types. A formula gives way to its value."""

import io
import re
from itertools import groupby
from typing import Any

from corpus_stats.formats.editing.copy import Copy, NotEditableError

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?")


def _put(cell: Any, value: object) -> None:
    cell.value = value
    if isinstance(value, str):
        cell.data_type = "s"  # A text that starts with = stays a text.


def edited(copy: Copy) -> bytes:
    from openpyxl import load_workbook

    # The library keeps a formula or its value, and without the value no reader could use the cell.
    book = load_workbook(io.BytesIO(copy.data), data_only=True)
    sheet, lines, names = book[copy.how["sheet"]], copy.batch.lines, copy.batch.frame.columns
    filled = [
        n
        for n, cells in enumerate(sheet.iter_cols(values_only=True), 1)
        if any(cell is not None and str(cell).strip() for cell in cells)
    ]
    if len(filled) != len(names) or (copy.added.width and copy.how["header"] == "none"):
        raise NotEditableError
    for row, cells in copy.cells.items():
        for name, new in cells.items():
            column = filled[names.index(name)]
            cell = sheet.cell(lines[row], column)
            like = cell if cell.value is not None else sheet.cell(lines[0], column)
            if like.data_type == "b" and new.text in ("true", "false"):
                _put(cell, new.text == "true")
            elif like.data_type == "n" and _NUMBER.fullmatch(new.text):
                _put(cell, float(new.text))
            else:
                _put(cell, new.text)
    for column, added in enumerate(copy.added, filled[-1] + 1):
        _put(sheet.cell(int(copy.how["header"].split()[-1]), column), added.name)
        for row, value in zip(copy.kept, added, strict=True):
            _put(sheet.cell(lines[row], column), value)
    if dropped := {*lines} - {*lines.gather(copy.kept)}:
        _close_up(sheet, dropped)
    book.save(out := io.BytesIO())
    return out.getvalue()


def _close_up(sheet: Any, dropped: set[int]) -> None:
    """Each row moves once, whereas deleting rows one by one would move all those below each."""
    from openpyxl.utils import get_column_letter

    last, right, free = sheet.max_row, get_column_letter(sheet.max_column), 1
    for gone, run in groupby(range(1, last + 1), dropped.__contains__):
        if not gone:
            rows = list(run)
            sheet.move_range(f"A{rows[0]}:{right}{rows[-1]}", rows=free - rows[0])
            free += len(rows)
    sheet.delete_rows(free, last)
