"""A key for code that changes too often to number by hand: wording, templates and SQL."""

import functools
import hashlib
import os
from pathlib import Path

from corpus_stats.workspace.files import sql_folder

_KINDS = (".py", ".html", ".css", ".js", ".sql")


@functools.cache
def hash_of_code(package: str = "") -> str:
    """A hash of one folder of the package, or else of all of it, and of all the SQL."""
    digest = hashlib.sha256()
    for top in (Path(__file__).parents[1] / package, sql_folder()):
        for folder, _, names in sorted(os.walk(top)):
            for name in sorted(name for name in names if name.endswith(_KINDS)):
                with open(f"{folder}/{name}", "rb", buffering=0) as code:  # noqa: PTH123
                    digest.update(code.read())
    return digest.hexdigest()
