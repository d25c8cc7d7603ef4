"""SQL over a workspace, and its result in each format. It loads no Polars, so as to be quick."""

import json
import math
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb

from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.messages import aligned, log, visible
from corpus_stats.pipeline.opening import workspace_at
from corpus_stats.pipeline.outputs import guarded
from corpus_stats.report import plain_tables
from corpus_stats.settings.folders import Location
from corpus_stats.settings.study import typed_text
from corpus_stats.workspace import catalogue, database, store
from corpus_stats.workspace.database import Connection
from corpus_stats.workspace.files import replacing, sql_folder, write_text

_NUMERIC = ("INT", "DOUBLE", "FLOAT", "DECIMAL")


def connect(workspace: Location = None) -> Connection:
    """A DuckDB connection with the views over every corpus, as they stand now."""
    return database.connect(_folder(workspace))


def setup_script(workspace: Location) -> str:
    return database.setup_script(workspace_at(workspace))


def answer(
    query: str | Path, form: str, output: Path | None, workspace: Location, most_rows: int | None
) -> str:
    """As `result_text`, over the workspace. A Path is a file of SQL, or a bundled query's name."""
    folder, files = _folder(workspace), [query] if isinstance(query, Path) else []
    text = _read(query) if isinstance(query, Path) else query
    with guarded(output, folder, files):
        connection = database.connect(folder, views=catalogue.views_in(text))
        return result_text(connection, text, form, output, most_rows)


def result_text(
    connection: Connection, query: str, form: str, output: Path | None, most_rows: int | None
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
        raise database.mistake(error, "Bad SQL") from None
    if output is not None:
        write_text(output, text)
    return "" if output else text


def _folder(workspace: Location) -> Path:
    if not store.names(folder := workspace_at(workspace)):
        log.warning("There are no corpora in %s.", folder)
    return folder


def _read(file: Path) -> str:
    bundled = {path.stem: path for path in (sql_folder() / "queries").glob("*.sql")}
    if not file.exists() and str(file) not in bundled:
        raise CorpusStatsError(
            f"There is no file {file}. The bundled queries are {listing(sorted(bundled))}."
        )
    return typed_text(file if file.exists() else bundled[str(file)])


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
        return _table(result, numeric, most_rows)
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


def _table(result: duckdb.DuckDBPyRelation, numeric: list[bool], most_rows: int | None) -> str:
    rows = (result.limit(most_rows + 1) if most_rows else result).fetchall()
    lines = [list(map(visible, result.columns))] + [
        ["NULL" if value is None else visible(_cell(value, exact=False)) for value in row]
        for row in rows[:most_rows]
    ]
    text = aligned(lines, numeric, ruled=True) + "\n"
    if most_rows and len(rows) > most_rows:
        text += f"(The first {most_rows} rows. A pipe or --output gets all of them.)\n"
    return text
