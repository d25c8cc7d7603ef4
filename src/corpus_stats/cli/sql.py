"""corpus-stats sql"""

import sys
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from corpus_stats.cli import options
from corpus_stats.errors import CorpusStatsError, listing

if TYPE_CHECKING:
    from corpus_stats.workspace.database import Connection

Format = Literal["table", "json", "csv", "markdown", "latex", "parquet"]
_BY_SUFFIX: dict[str, Format] = {
    ".json": "json",
    ".csv": "csv",
    ".md": "markdown",
    ".tex": "latex",
    ".parquet": "parquet",
}


def command(
    query: Annotated[str | None, Argument(help="DuckDB SQL. With none, a prompt opens.")] = None,
    file: Annotated[
        Path | None,
        Option("--file", metavar="FILE", help="A file of SQL, or a bundled query's name."),
    ] = None,
    format_: Annotated[
        Format | None,
        Option("--format", help="The result's format. Default: from --output's suffix, or table."),
    ] = None,
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Write here, not to stdout.")
    ] = None,
    setup_script: Annotated[
        bool,
        Option("--setup-script", help="Print SQL that sets up the views in DuckDB's own shell."),
    ] = False,
    workspace: options.Workspace = None,
) -> None:
    """Query the workspace's views.

    SHOW TABLES lists them.

    Example: corpus-stats sql "FROM cue_stats WHERE subset = 'all'" --format csv
    """
    from corpus_stats.cli.results import write_result
    from corpus_stats.pipeline.outputs import guarded
    from corpus_stats.settings.folders import workspace_folder
    from corpus_stats.workspace import database, store

    folder = workspace_folder(workspace)
    if setup_script:
        print(database.setup_script(folder))
        return
    if query is not None and file is not None:
        raise CorpusStatsError("Give a query or --file, not both.")
    if not store.names(folder):
        print(f"warning: There are no corpora in {folder}.", file=sys.stderr)
    form = format_ or _BY_SUFFIX.get(output.suffix.lower() if output else "", "table")
    if form == "parquet" and output is None:
        raise CorpusStatsError("--format parquet needs --output FILE.")
    if file is not None:
        query = _read(file)
    elif query is None and not sys.stdin.isatty():
        query = sys.stdin.read()
    if query is None:
        _prompt(database.connect(folder), form)
        return
    with guarded(output, folder, [file]) if output else nullcontext():
        write_result(database.connect(folder, views=database.views_in(query)), query, form, output)


def _read(file: Path) -> str:
    from corpus_stats.settings.study import typed_text
    from corpus_stats.workspace.files import sql_folder

    bundled = {path.stem: path for path in (sql_folder() / "queries").glob("*.sql")}
    if not file.exists() and str(file) not in bundled:
        raise CorpusStatsError(
            f"There is no file {file}. The bundled queries are {listing(sorted(bundled))}."
        )
    return typed_text(file if file.exists() else bundled[str(file)])


def _prompt(connection: "Connection", form: Format) -> None:
    from corpus_stats.cli.results import write_result
    from corpus_stats.workspace.database import view_names

    with suppress(ImportError):
        import readline  # noqa: F401  (Importing it gives input() history and editing.)
    print(
        f"Views: {', '.join(view_names())}.\n"
        "End a query with a semicolon. Leave with .quit or Ctrl-D."
    )
    typed: list[str] = []
    while True:
        try:
            line = input("...> " if typed else "sql> ")
            if not typed and line.strip().rstrip(";") in (".quit", ".exit", "quit", "exit"):
                return
            typed += [line] if line.strip() else []
            if line.rstrip().endswith(";"):
                query, typed = "\n".join(typed), []
                write_result(connection, query, form, None)
        except EOFError:
            print()
            return
        except KeyboardInterrupt:
            print()
            typed = []
        except CorpusStatsError as error:
            print(f"error: {error}", file=sys.stderr)
