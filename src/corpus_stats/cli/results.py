"""The commands that use the results."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from corpus_stats import api
from corpus_stats.cli.usage import CORPUS, WORKSPACE, usage
from corpus_stats.errors import CorpusStatsError
from corpus_stats.messages import log

Format = Literal["table", "json", "csv", "markdown", "latex", "parquet"]
_BY_SUFFIX = {"json": "json", "csv": "csv", "md": "markdown", "tex": "latex", "parquet": "parquet"}
_MOST_ROWS_ON_A_TERMINAL = 200


@usage(f"""
    QUERY           DuckDB SQL. With none, a prompt opens.
    --file FILE     A file of SQL, or a bundled query's name.
    --format table|json|csv|markdown|latex|parquet  Default: from --output's suffix, or table.
    --output FILE   Write here, not to stdout.
    --setup-script  Print SQL that sets up the views in DuckDB's own shell.{WORKSPACE}""")
def sql(
    query: str | None = None, format: Format | None = None, output: Path | None = None, **given: Any
) -> None:
    """Query the workspace's views.

    SHOW TABLES lists them.

    Example: corpus-stats sql "FROM cue_stats WHERE subset = 'all'" --format csv
    """
    file, workspace = given.get("file"), given.get("workspace")
    if given.get("setup_script"):
        print(api.queries.setup_script(workspace))
        return
    if query is not None and file is not None:
        raise CorpusStatsError("Give a query or --file, not both.")
    form = format or _BY_SUFFIX.get(output.suffix[1:].lower() if output else "", "table")
    if form == "parquet" and output is None:
        raise CorpusStatsError("--format parquet needs --output FILE.")
    most_rows = _MOST_ROWS_ON_A_TERMINAL if sys.stdout.isatty() else None
    if query is None and not file and sys.stdin.isatty():
        _prompt(workspace, form, most_rows)
    else:
        asked = Path(file) if file else sys.stdin.read() if query is None else query
        _print(api.queries.answer(asked, form, output, workspace, most_rows), form)


def _print(text: str, form: str) -> None:
    if text and form == "table" and sys.stdout.isatty():
        rule = text.split("\n")[1]  # It is as wide as the table.
        if len(rule) > shutil.get_terminal_size().columns:
            log.info("The rows are wider than this window: choose columns, or pipe to `less -S`.")
    try:
        print(text, end="", flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        # Or Python would try again at its exit, and fail there.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise CorpusStatsError(f"Cannot write the result: {error.strerror}.") from None


def _prompt(workspace: str | None, form: str, most_rows: int | None) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401  (Importing it gives input() history and editing.)
    connection = api.connect(workspace)
    views = ", ".join(name for (name,) in connection.sql("SHOW TABLES").fetchall())
    print(f"Views: {views}.\nEnd a query with a semicolon. Leave with .quit or Ctrl-D.")
    typed: list[str] = []
    while True:
        try:
            line = input("...> " if typed else "sql> ")
            if not typed and line.strip().rstrip(";") in (".quit", ".exit", "quit", "exit"):
                return
            typed += [line] if line.strip() else []
            if line.rstrip().endswith(";"):
                query, typed = "\n".join(typed), []
                _print(api.queries.result_text(connection, query, form, None, most_rows), form)
        except EOFError:
            print()
            return
        except KeyboardInterrupt:
            print()
            typed = []
        except CorpusStatsError as error:
            print(f"error: {error}", file=sys.stderr)


@usage(f"""{CORPUS}
    --output DIR  Where the files go. Default: figures/CORPUS{WORKSPACE}""")
def figures(corpus: str, output: str | None = None, workspace: str | None = None) -> None:
    """Write a report's tables and charts for a paper.

    Tables are LaTeX and CSV, and charts are PDF and SVG. There is also a paragraph of methods, and
    a section for a dataset card.

    Example: corpus-stats figures mine --output paper/figures
    """
    files = api.open(corpus, workspace=workspace).figures(output)
    tables, charts = (sum(file.suffix == suffix for file in files) for suffix in (".csv", ".pdf"))
    print(
        f"Wrote {tables} tables (.tex, .csv) and {charts} charts (.pdf, .svg) to {files[0].parent},"
    )
    print("with methods.tex, methods.txt and dataset-card.md.")
