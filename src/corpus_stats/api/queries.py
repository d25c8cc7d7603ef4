"""SQL over a whole workspace. Nothing here loads Polars, so that a short query is quick."""

from pathlib import Path

from corpus_stats.api.results import result_text as result_text
from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.messages import log
from corpus_stats.pipeline.outputs import guarded
from corpus_stats.settings.folders import Location, workspace_folder
from corpus_stats.workspace import database, store
from corpus_stats.workspace.files import sql_folder


def connect(workspace: Location = None) -> database.Connection:
    """A DuckDB connection with the views over every corpus, as they stand now."""
    return database.connect(_folder(workspace))


def setup_script(workspace: Location) -> str:
    return database.setup_script(workspace_folder(workspace))


def answer(
    query: str | Path, form: str, output: Path | None, workspace: Location, most_rows: int | None
) -> str:
    """As `result_text`, over the workspace. A Path is a file of SQL, or a bundled query's name."""
    folder, files = _folder(workspace), [query] if isinstance(query, Path) else []
    text = _read(query) if isinstance(query, Path) else query
    with guarded(output, folder, files):
        connection = database.connect(folder, views=database.views_in(text))
        return result_text(connection, text, form, output, most_rows)


def _folder(workspace: Location) -> Path:
    if not store.names(folder := workspace_folder(workspace)):
        log.warning("There are no corpora in %s.", folder)
    return folder


def _read(file: Path) -> str:
    from corpus_stats.settings.study import typed_text

    bundled = {path.stem: path for path in (sql_folder() / "queries").glob("*.sql")}
    if not file.exists() and str(file) not in bundled:
        raise CorpusStatsError(
            f"There is no file {file}. The bundled queries are {listing(sorted(bundled))}."
        )
    return typed_text(file if file.exists() else bundled[str(file)])
