"""The views that sql/ defines, and which of them and of the stored tables a query reads."""

import functools
import re
from collections.abc import Iterable

from corpus_stats.workspace.files import sql_folder

SQL = sql_folder()
_NOT_VIEWS = ("queries", "setup")
_RELATION = re.compile(r"\b(?:FROM|JOIN)\s+((?:\w+\.)?\w+)", re.IGNORECASE)
_ABOUT_VIEWS = re.compile(r"\b(show|information_schema|duckdb_\w+|pragma\w*|query\w*|sqlite_\w+)\b")


@functools.cache
def definitions() -> dict[str, str]:
    """The SELECT of each view, by name."""
    own = (path for path in SQL.glob("*/*.sql") if path.parent.name not in _NOT_VIEWS)
    files = {path.stem: path for path in own}
    files |= {f"internal.{path.stem}": path for path in SQL.glob("*/internal/*.sql")}
    return {name: files[name].read_text(encoding="utf-8") for name in sorted(files)}


def view_names() -> list[str]:
    return [name for name in definitions() if "." not in name]


@functools.lru_cache(1024)
def relations_in(sql: str) -> tuple[str, ...]:
    """What one of our own queries reads: it names each source after a FROM or a JOIN."""
    return tuple(_RELATION.findall(re.sub("--.*", "", sql)))


def views_in(sql: str) -> list[str]:
    """The views that a query might read. Setting up only those makes a short query quick."""
    if _ABOUT_VIEWS.search(sql.lower()):
        return [*definitions()]
    words = set(re.findall(r"\w+", sql.lower()))
    return [name for name in definitions() if words.issuperset(name.split("."))]


def with_sources(views: Iterable[str]) -> list[str]:
    """These views and all that they read, stored tables included, each after its own sources."""
    ordered: list[str] = []
    selects = definitions()

    def visit(name: str) -> None:
        if name not in ordered and (name in selects or name.startswith("stored.")):
            for source in relations_in(selects.get(name, "")):
                visit(source)
            ordered.append(name)

    for view in views:
        visit(view)
    return ordered


@functools.lru_cache(1024)
def tables_behind(views: tuple[str, ...]) -> list[str]:
    """The stored tables that these relations read, themselves or through others."""
    sources = with_sources(views)
    return [name.removeprefix("stored.") for name in sources if name.startswith("stored.")]
