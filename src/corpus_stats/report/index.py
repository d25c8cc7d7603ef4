"""index.html: a link to every report in a folder."""

import html
import os
import re
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from corpus_stats.errors import CorpusStatsError
from corpus_stats.workspace.files import write_text

_HEAD = re.compile(
    r'<meta name="generator" content="corpus-stats[^>]*>\s*<title>(.*?)</title>\s*'
    r'<meta name="description" content="(.*?)">',
    re.DOTALL,
)


def heading(path: Path) -> tuple[str, str] | None:
    """The title and subtitle of a page that corpus-stats wrote, else None."""
    try:
        with path.open(encoding="utf-8", errors="replace") as stream:
            found = _HEAD.search(stream.read(8192))
    except OSError:
        return None
    return (html.unescape(found[1]), html.unescape(found[2])) if found else None


def require_ours(path: Path) -> None:
    """Refuse to write over a file that corpus-stats did not write."""
    if path.exists() and not heading(path):
        raise CorpusStatsError(
            f"{path} is not a corpus-stats report, so it is left alone. "
            "Move it, or give another --reports or --name."
        )


def refresh_index(folder: Path) -> None:
    """Rewrite the folder's index.html, unless that file is somebody else's."""
    from corpus_stats.report.blocks import Links, Page, Section
    from corpus_stats.report.page import render

    index = folder / "index.html"
    if index.exists() and not heading(index):
        return
    written = None
    # Look again after writing: another run may have added its report meanwhile.
    while (links := _links(folder)) != written:
        page = Page("Reports", "The latest of each.", [Section("All reports", [Links(links)])])
        write_text(index, render(page))
        written = links


def _links(folder: Path) -> list[tuple[str, str, str]]:
    links = []
    for path in sorted(folder.glob("[!.]*.html")):
        if path.name != "index.html" and (found := heading(path)):
            when = datetime.fromtimestamp(path.stat().st_mtime, UTC)
            target = quote(os.fsencode(path.name))
            links.append((found[0], target, f"{found[1]} Written {when:%F %H:%M} UTC."))
    return links
