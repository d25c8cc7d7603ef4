"""A key for code that changes too often to number by hand: wording, templates and SQL."""

import functools
from pathlib import Path

from corpus_stats.workspace.cache import content_key
from corpus_stats.workspace.files import sha256, sql_folder

_KINDS = (".py", ".html", ".css", ".js", ".sql")


@functools.cache
def hash_of_code(*packages: str) -> str:
    """A hash of these folders of the package, and of all the SQL."""
    folders = (*(Path(__file__).parents[1] / name for name in packages), sql_folder())
    files = (path for folder in folders for path in sorted(folder.rglob("*")))
    return content_key([sha256(path) for path in files if path.suffix in _KINDS])
