"""A query's result in each of `sql`'s formats."""

import json
import math
import os
import shutil
import sys
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb

from corpus_stats.errors import CorpusStatsError
from corpus_stats.messages import log
from corpus_stats.report import plain_tables
from corpus_stats.workspace.database import Connection, mistake
from corpus_stats.workspace.files import replacing, write_text

_NUMERIC = ("INT", "DOUBLE", "FLOAT", "DECIMAL")
_MOST_ROWS_ON_A_TERMINAL = 200


def write_result(connection: Connection, query: str, form: str, output: Path | None) -> None:
    if not query.strip():
        raise CorpusStatsError("The query is empty.")
    try:
        result = connection.sql(query)
        if result is None:  # A statement with no rows, such as SET.
            return
        if form == "parquet" and output is not None:
            with replacing(output) as draft:
                result.write_parquet(str(draft), use_tmp_file=False)
            return
        text = _as_text(result, form, to_terminal=output is None and sys.stdout.isatty())
    except duckdb.Error as error:
        raise mistake(error, "Bad SQL") from None
    if output is None:
        _print(text)
    else:
        write_text(output, text)


def _print(text: str) -> None:
    try:
        print(text, end="", flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        # Or Python would try again at its exit, and fail there.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise CorpusStatsError(f"Cannot write the result: {error.strerror}.") from None


def _as_text(result: duckdb.DuckDBPyRelation, form: str, to_terminal: bool) -> str:
    types = [str(kind) for kind in result.types]
    if form == "json":
        names = _distinct(result.columns)
        rows = [
            dict(zip(names, map(_for_json, row, types), strict=True)) for row in result.fetchall()
        ]
        return json.dumps(rows, ensure_ascii=False, default=str) + "\n"
    numeric = [any(name in kind for name in _NUMERIC) and kind[-1] != "]" for kind in types]
    if form == "table":
        return _aligned(result, numeric, to_terminal)
    exact = form == "csv"
    cells = [[_cell(value, exact) for value in row] for row in result.fetchall()]
    table = plain_tables.PlainTable(result.columns, cells, numeric)
    if exact and any(plain_tables.starts_formula(cell) for row in cells for cell in row):
        log.warning(
            "Cells that a spreadsheet would run as formulas now start with an apostrophe. "
            "JSON and Parquet keep text exactly."
        )
    writers = {name.lower(): write for name, write in plain_tables.FORMATS.items()}
    return writers[form](table)


def _distinct(names: list[str]) -> list[str]:
    """A join can repeat a column's name, and a JSON object would keep only the last."""
    seen: list[str] = []
    for name in names:
        seen.append(
            next(
                n for i in range(len(names) + 1) if (n := f"{name}_{i}" if i else name) not in seen
            )
        )
    return seen


def _for_json(value: Any, kind: str = "") -> Any:
    if kind == "JSON" and value is not None:
        return json.loads(value)
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, dict):
        return {str(key): _for_json(item) for key, item in value.items()}
    return list(map(_for_json, value)) if isinstance(value, list | tuple) else value


def _cell(value: object, exact: bool) -> str:
    if isinstance(value, float) and not exact:
        return f"{value:.2e}" if 0 < abs(value) < 1e-3 else str(round(value, 4))
    if isinstance(value, bool | list | dict):
        return json.dumps(_for_json(value), ensure_ascii=False, default=str)
    return "" if value is None else str(value)


def _aligned(result: duckdb.DuckDBPyRelation, numeric: list[bool], to_terminal: bool) -> str:
    from rich.cells import cell_len

    from corpus_stats.cli.printing import visible

    rows = (result.limit(_MOST_ROWS_ON_A_TERMINAL + 1) if to_terminal else result).fetchall()
    more = to_terminal and len(rows) > _MOST_ROWS_ON_A_TERMINAL
    lines = [list(map(visible, result.columns))] + [
        ["NULL" if value is None else visible(_cell(value, exact=False)) for value in row]
        for row in (rows[:-1] if more else rows)
    ]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])

    def padded(cell: str, width: int, right: bool) -> str:
        space = " " * (width - cell_len(cell))
        return space + cell if right else cell + space

    text = "".join("  ".join(map(padded, line, widths, numeric)).rstrip() + "\n" for line in lines)
    if to_terminal and sum(widths) + 2 * len(widths) > shutil.get_terminal_size().columns:
        log.info("The rows are wider than this window: choose columns, or pipe to `less -S`.")
    cut = f"(The first {_MOST_ROWS_ON_A_TERMINAL} rows. A pipe or --output gets all of them.)\n"
    return text + cut * more
