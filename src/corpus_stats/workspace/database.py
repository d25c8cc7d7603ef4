"""The one DuckDB gateway: an in-memory database whose views read what the manifests name."""

import functools
import glob
import itertools
import json
import re
import tempfile
import uuid
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import duckdb

from corpus_stats.errors import CorpusStatsError
from corpus_stats.workspace import store
from corpus_stats.workspace.catalogue import SQL, definitions, relations_in, with_sources
from corpus_stats.workspace.manifest import Entry, Manifest

if TYPE_CHECKING:
    import polars as pl

Connection = duckdb.DuckDBPyConnection

_READING = "hive_partitioning = false, union_by_name = true"
_SETUP = ("macros", "groups", "schemas")
#: The columns that a stored table has from the manifest, and not from its files.
_OWNERS = ("corpus", "split", "model")
_FILES = """
    CREATE TABLE stored.files AS
    SELECT f[1] AS "table", f[2]::UBIGINT AS file_index,
        f[3] AS corpus, f[4] AS split, f[5] AS model
    FROM unnest(from_json($1, '[["VARCHAR"]]')) AS files(f)"""
_SMALL_BYTES = 500_000
#: What each connection has, and whether as a table.
_present: WeakKeyDictionary[Connection, dict[str, bool]] = WeakKeyDictionary()


def _setup(name: str) -> str:
    return (SQL / "setup" / f"{name}.sql").read_text(encoding="utf-8")


@functools.cache
def _blanks() -> dict[str, str]:
    """The statement that gives each stored table its columns."""
    return {path.stem: path.read_text(encoding="utf-8") for path in SQL.glob("*/tables/*.sql")}


def _create(name: str, rows: str | None, columns: str = "*") -> str:
    """The statement for a view, or for a stored table whose files the SELECT `rows` reads."""
    if name in definitions():
        return f"CREATE VIEW {name} AS\n{definitions()[name].rstrip()};\n"
    table = name.removeprefix("stored.")
    owners = ", ".join(f"NULL::VARCHAR AS {column}" for column in _OWNERS)
    body = f"SELECT {owners}, * FROM blank.{table} WHERE false"
    body += f"\nUNION ALL BY NAME\n{rows}" if rows else ""
    return f"{_blanks()[table]}CREATE VIEW {name} AS SELECT {columns} FROM ({body});\n"


def empty_database(**settings: Any) -> Connection:
    """A database that never downloads an extension, and spills to the system's temporary folder."""
    spill = Path(tempfile.gettempdir()) / f"corpus-stats-{uuid.uuid4().hex}"
    config: dict[str, Any] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "temp_directory": str(spill),
    }
    connection = duckdb.connect(config=config | settings)
    # In a notebook without ipywidgets there is no bar, and DuckDB refuses even to turn it off.
    with suppress(duckdb.InvalidInputException):
        connection.execute("SET enable_progress_bar = false")
    return connection


def connect(
    workspace: Path, corpora: Sequence[str] | None = None, views: Iterable[str] | None = None
) -> Connection:
    """The views over a workspace's corpora as they stand now. Later runs do not change them."""
    if corpora is None and len(names := store.names(workspace)) == 1:
        corpora = names  # If it is damaged, that is an error, as nothing else is left to show.
    if corpora is None:
        manifests = store.read_all(workspace)
    else:
        manifests = [store.read(workspace, name) for name in corpora]
    connection = connect_to(workspace, {manifest.name: manifest for manifest in manifests}, views)
    if views is None:  # A user's, which may stay open while a corpus is removed.
        from corpus_stats.workspace.cleaning import keep_for

        keep_for(connection, workspace, manifests)
    return connection


def connect_to(
    workspace: Path, manifests: Mapping[str, Manifest], views: Iterable[str] | None = None
) -> Connection:
    """The views over these manifests, each under the corpus name that is its key."""
    connection = _with_macros()
    numbers: dict[str, Iterator[int]] = defaultdict(itertools.count)
    files = [
        (entry.table, next(numbers[entry.table]), corpus, entry.split, entry.model)
        for corpus, manifest in manifests.items()
        for entry in manifest.files
    ]
    connection.execute(_FILES, [json.dumps(files)])
    add_views(connection, workspace, manifests, definitions() if views is None else views)
    return connection


def for_our_queries(memory_limit: str) -> Connection:
    """A connection for `add_views` with `computed_once`. It joins tables in the order written."""
    connection = _with_macros(memory_limit=memory_limit)
    return connection.execute(
        "SET disabled_optimizers = current_setting('disabled_optimizers') || ',join_order'"
    )


def _with_macros(**settings: Any) -> Connection:
    setup = "SET parquet_metadata_cache = true;" + "".join(map(_setup, _SETUP))
    return empty_database(**settings).execute(setup)


def add_views(
    connection: Connection,
    workspace: Path,
    manifests: Mapping[str, Manifest],
    views: Iterable[str],
    computed_once: Container[str] | None = None,
) -> None:
    """Add any of these views that are missing.

    With `computed_once`, on a connection `for_our_queries`, those that it names become
    tables. So does all that comes from small files, where planning a query costs the most.
    """
    present = _present.setdefault(connection, {})
    for name in with_sources(view for view in views if view not in present):
        if name in present:
            continue
        if name.startswith("stored."):
            entries = _entries(workspace, manifests, table := name.removeprefix("stored."))
            small = sum(entry.stamp[0] for _, entry in entries) < _SMALL_BYTES
            rows = _rows(workspace, table, entries, computed_once is not None) if entries else None
        else:
            sources = relations_in(definitions()[name])
            small, rows = all(present.get(source, True) for source in sources), None
        statement = _create(name, rows)
        present[name] = computed_once is not None and (small or name in computed_once)
        connection.execute(statement.replace("CREATE VIEW", "CREATE TABLE", present[name]))


def _entries(
    workspace: Path, manifests: Mapping[str, Manifest], table: str
) -> list[tuple[str, Entry]]:
    found = []
    for corpus, manifest in manifests.items():
        entries = [entry for entry in manifest.files if entry.table == table]
        store.verify(workspace, manifest.name, entries)
        found += [(corpus, entry) for entry in entries]
    return found


def _rows(workspace: Path, table: str, found: list[tuple[str, Entry]], ours: bool) -> str:
    paths = f"[{', '.join(_constant(_pattern(workspace / entry.path)) for _, entry in found)}]"
    return _listed(found, paths) if ours else _joined(table, paths)


def _joined(table: str, paths: str) -> str:
    """The SELECT of one table's files, where DuckDB chooses the order of joins.

    It learns from `stored.files` that there are few splits, and so never takes `split` for a key.
    """
    return (
        "SELECT f.corpus, f.split, f.model, p.* EXCLUDE (file_index) FROM "
        f"(SELECT file_index, * FROM read_parquet({paths}, {_READING})) AS p\n"
        f"JOIN stored.files AS f ON f.file_index = p.file_index AND f.\"table\" = '{table}'"
    )


def _listed(found: list[tuple[str, Entry]], paths: str) -> str:
    """The same rows, for our own queries. It is quicker, and shows DuckDB the table's size."""

    def by_file(values: Sequence[str | None]) -> str:
        if len(set(values)) == 1:
            return f"{_constant(values[0])}::VARCHAR"
        return f"[{', '.join(map(_constant, values))}][file_index::BIGINT + 1]"

    values = zip(*((corpus, entry.split, entry.model) for corpus, entry in found), strict=True)
    owners = ", ".join(f"{by_file(v)} AS {name}" for name, v in zip(_OWNERS, values, strict=True))
    return f"SELECT {owners}, * FROM read_parquet({paths}, {_READING})"


def _constant(value: object) -> str:
    """A path or a name is a value, which DuckDB itself quotes."""
    return str(duckdb.ConstantExpression(value))


def _pattern(path: Path) -> str:
    """What DuckDB takes to mean just this file."""
    # It splits a pattern at a backslash, finds nothing, and then tries the name as it stands.
    return str(path) if "\\" in path.as_posix() else glob.escape(str(path))


def setup_script(workspace: Path) -> str:
    """SQL that gives the plain DuckDB shell the same views. It reads the manifests when it runs."""
    folder = duckdb.ConstantExpression(workspace.as_posix())  # DuckDB does the quoting.
    parts = [
        f"SET VARIABLE workspace = coalesce(getvariable('workspace'), {folder});\n",
        *map(_setup, (*_SETUP, "shell")),
    ]
    names = with_sources(definitions())
    with connect_to(workspace, {}, [n for n in names if n.startswith("stored.")]) as blank:
        for name in names:
            table = name.removeprefix("stored.")
            own = [] if table == name else blank.table(f"blank.{table}").columns
            columns = ", ".join(f'"{column}"' for column in (*_OWNERS, *own))
            parts.append(_create(name, _joined(table, f"paths_of('{table}')"), columns))
    return "\n".join(parts)


def used_by(sql: str, parameters: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in parameters.items() if re.search(rf"\${name}\b", sql)}


def query(connection: Connection, sql: str, **parameters: object) -> "pl.DataFrame":
    """A query's result. Parameters that the query does not name are ignored."""
    try:
        frame: pl.DataFrame = connection.sql(sql, params=used_by(sql, parameters)).pl()
    except duckdb.Error as error:
        error.add_note(f"The query was:\n{sql}")
        raise
    return frame


def mistake(error: duckdb.Error, what: str) -> CorpusStatsError:
    """A fault in a user's own SQL, or in the disk, which is not the query's."""
    if isinstance(error, duckdb.IOException):
        what = "Cannot read or write a file"
    return CorpusStatsError(f"{what}: {str(error).strip()}")


def rows_where(relation: duckdb.DuckDBPyRelation, condition: str) -> duckdb.DuckDBPyRelation:
    """Filter by a user's condition, which is parsed as one expression and must be true or false."""
    expression = duckdb.SQLExpression(condition)
    if (kind := str(relation.select(expression).types[0])) != "BOOLEAN":
        raise duckdb.InvalidInputException(f"The condition gives {kind}, not true or false.")
    return relation.filter(expression)
