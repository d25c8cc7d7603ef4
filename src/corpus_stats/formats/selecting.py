"""`--select`: a DuckDB query over a file's records, whose result is read in their place."""

import json
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from corpus_stats.errors import CorpusStatsError, option, spelled
from corpus_stats.formats import json_records
from corpus_stats.formats.stream import Batches, Context

if TYPE_CHECKING:
    from corpus_stats.workspace.database import Connection

_ROWS = 2_000


def selected(batches: Batches, context: Context) -> Batches:
    """The result of the user's query over these rows, or the rows themselves if there is none."""
    return _result(context.dialect.select, batches, context) if context.dialect.select else batches


def advice(query: str) -> str:
    """The option that runs this query, as the reader would type it."""
    typed = shlex.quote(query)
    if not re.search(r"[$`\\!]", query) and ("'" in query or '"' not in query):
        typed = '"' + query.replace('"', '\\"') + '"'
    return spelled(f"--select {typed}", f"select={query!r}")


def in_sql(name: str, names: Sequence[str] = ()) -> str:
    """One of a file's columns as a query names it. `names` are all of them."""
    import duckdb

    steps = name.split(".")
    if "" in steps or any(".".join(steps[:n]) in names for n in range(1, len(steps))):
        steps = [name]

    def is_bare(step: str) -> bool:
        is_word = re.fullmatch(r"[A-Za-z_]\w*", step, re.ASCII) is not None
        return is_word and duckdb.tokenize(step)[0][1] == duckdb.token_type.identifier

    return ".".join(s if is_bare(s) else '"' + s.replace('"', '""') + '"' for s in steps)


def _result(query: str, batches: Batches, context: Context) -> Batches:
    import duckdb

    from corpus_stats.formats import source_table
    from corpus_stats.workspace.database import empty_database

    # On one thread, a query gives its rows in the same order every time.
    with empty_database(threads=1) as connection:
        try:
            source_table.create(connection, batches)
        except duckdb.Error as error:
            raise _error(context, f"cannot make a table of its records: {error}") from None
        for setting in ("python_enable_replacements", "enable_external_access"):
            connection.execute(f"SET {setting} = false")
        connection.execute("SET lock_configuration = true")
        described = connection.sql("DESCRIBE source").fetchall()
        try:
            kinds = [statement.type for statement in connection.extract_statements(query)]
            if kinds != [duckdb.StatementType.SELECT]:
                raise _error(context, "takes one SELECT statement, which reads FROM source.")
            records = _records(connection, query, context)
            yield from json_records.from_records(enumerate(records, 1), context)
        except duckdb.PermissionException:
            raise _error(context, "can read only the table source, and no other file.") from None
        except duckdb.Error as error:
            columns = ", ".join(f"{in_sql(name)} {kind}" for name, kind, *_ in described)
            reason = str(error).partition("\n\nLINE")[0].strip().rstrip(".")
            raise _error(
                context, f"failed: {reason}. The table source has the columns {columns[:2000]}."
            ) from None


def _error(context: Context, message: str) -> CorpusStatsError:
    return CorpusStatsError(f"{context.name}: {option('select')} {message}", flags=["--select"])


def _records(connection: "Connection", query: str, context: Context) -> Iterator[Any]:
    result = connection.sql(query)
    names = result.columns
    if repeated := [name for name in names if names.count(name) > 1]:
        raise _error(
            context,
            f"gives two columns named {repeated[0]!r}. Rename one, or use * REPLACE or * EXCLUDE.",
        )
    # A column that the query computes may number its classes in another way.
    tree = connection.execute("SELECT json_serialize_sql(?)", [query]).fetchall()[0][0]
    made = set(_given_names(json.loads(tree)))
    context.class_names = {k: v for k, v in context.class_names.items() if k.lower() not in made}
    context.named = context.named or not all(name.isdecimal() for name in names)
    context.unit, context.how["select"] = "selected row", " ".join(query.split())
    context.how.pop("header", None)
    result.create_view("_selected")
    rows = connection.execute("SELECT to_json(_selected) FROM _selected")
    if not (run := rows.fetchmany(_ROWS)):
        raise _error(context, "gives no rows. Check its conditions.")
    while run:
        yield from (json_records.parse(text) for (text,) in run)
        run = rows.fetchmany(_ROWS)


def _given_names(tree: Any) -> Iterator[str]:
    """Every word of a parsed query but the names by which it refers to columns."""
    if isinstance(tree, str):
        yield tree.lower()
    elif isinstance(tree, list | dict):
        if isinstance(tree, dict):
            tree = [part for key, part in tree.items() if key != "column_names"]
        for part in tree:
            yield from _given_names(part)
