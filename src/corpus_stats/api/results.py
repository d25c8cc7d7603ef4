"""A query's result in each of `sql`'s formats."""

import json
import math
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb

from corpus_stats.errors import CorpusStatsError
from corpus_stats.messages import log, visible
from corpus_stats.report import plain_tables
from corpus_stats.workspace.database import Connection, mistake
from corpus_stats.workspace.files import replacing, write_text

_NUMERIC = ("INT", "DOUBLE", "FLOAT", "DECIMAL")


def result_text(
    connection: Connection,
    query: str,
    form: str,
    output: Path | None = None,
    most_rows: int | None = None,
) -> str:
    """The result as text, or nothing if it goes to `output`. `most_rows` cuts a table short."""
    if not query.strip():
        raise CorpusStatsError("The query is empty.")
    try:
        result = connection.sql(query)
        if result is None:  # A statement with no rows, such as SET.
            return ""
        if form == "parquet" and output is not None:
            with replacing(output) as draft:
                result.write_parquet(str(draft), use_tmp_file=False)
            return ""
        text = _as_text(result, form, None if output else most_rows)
    except duckdb.Error as error:
        raise mistake(error, "Bad SQL") from None
    if output is not None:
        write_text(output, text)
    return "" if output else text


def _as_text(result: duckdb.DuckDBPyRelation, form: str, most_rows: int | None) -> str:
    types = [str(kind) for kind in result.types]
    if form == "json":
        names = _distinct(result.columns)
        rows = [
            dict(zip(names, map(_for_json, row, types), strict=True)) for row in result.fetchall()
        ]
        return json.dumps(rows, ensure_ascii=False, default=str) + "\n"
    numeric = [any(name in kind for name in _NUMERIC) and kind[-1] != "]" for kind in types]
    if form == "table":
        return _aligned(result, numeric, most_rows)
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
        choices = (f"{name}_{i}" if i else name for i in range(len(names) + 1))
        seen.append(next(choice for choice in choices if choice not in seen))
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


def _aligned(result: duckdb.DuckDBPyRelation, numeric: list[bool], most_rows: int | None) -> str:
    from rich.cells import cell_len

    rows = (result.limit(most_rows + 1) if most_rows else result).fetchall()
    lines = [list(map(visible, result.columns))] + [
        ["NULL" if value is None else visible(_cell(value, exact=False)) for value in row]
        for row in rows[:most_rows]
    ]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])

    def padded(cell: str, width: int, right: bool) -> str:
        space = " " * (width - cell_len(cell))
        return space + cell if right else cell + space

    text = "".join("  ".join(map(padded, line, widths, numeric)).rstrip() + "\n" for line in lines)
    if most_rows and len(rows) > most_rows:
        text += f"(The first {most_rows} rows. A pipe or --output gets all of them.)\n"
    return text
