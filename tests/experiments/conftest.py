import pytest

from corpus_stats.experiments import run
from corpus_stats.workspace.catalogue import views_in
from corpus_stats.workspace.database import connect, query


@pytest.fixture
def blocks(monkeypatch):
    """The blocks of the last experiment's page that are of one class. No page is drawn."""
    pages = []
    monkeypatch.setattr(run, "write_page", lambda page, path: pages.append(page))
    return lambda kind: [b for s in pages[-1].sections for b in s.blocks if isinstance(b, kind)]


@pytest.fixture
def sql_gives_rows(tmp_path):
    """Hold each table that shows SQL to that SQL, over the whole workspace."""

    def check(grids):
        shown = [grid for grid in grids if grid.sql]
        views = views_in(" ".join(grid.sql for grid in shown))
        with connect(tmp_path / ".corpus-stats", None, views) as connection:
            for grid in shown:
                assert len(grid.frame) and query(connection, grid.sql).equals(grid.frame)
        return len(shown)

    return check
