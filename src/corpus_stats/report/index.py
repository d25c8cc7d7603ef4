"""What each page in a folder says of itself, and index.html, which links to them all."""

import html
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.report import related
from corpus_stats.report.markup import fill
from corpus_stats.workspace.files import write_text

_HEAD = re.compile(
    r'<meta name="generator" content="corpus-stats[^>]*>\s*<title>(.*?)</title>\s*'
    r'<meta name="description" content="(.*?)">\s*'
    r'(?:<meta name="kind" content="(\w+)">\s*<meta name="corpora" content="(.*?)">)?',
    re.DOTALL,
)
#: Each kind of page: what one is called, its heading in the index, and the form of its title.
_KINDS = {
    "corpus": ("a corpus's report", "Corpora", r"Shortcuts in (\S+)"),
    "comparison": ("a comparison", "Comparisons", r"(?!Review of )(.+), side by side"),
    "repair": ("the proof of a repair", "Repairs", r"Repair of (\S+): .*"),
    "experiment": ("an experiment's report", "Experiments", r"Experiment: .*"),
    "leaderboard": ("a leaderboard", "Leaderboards", r"Similarity leaderboard"),
    "review": ("a translation's review", "Reviews", r"Review of .*"),
    "other": ("a page of another kind", "Other pages", r".*"),
}
_HEAD_LENGTH = 65_536


@dataclass(frozen=True)
class Heading:
    title: str
    subtitle: str
    #: "corpus", "comparison", "repair", "experiment", "leaderboard", "review" or "other".
    kind: str
    #: The workspace's corpora that the page shows.
    corpora: tuple[str, ...]


def headed(title: str, subtitle: str, kind: str | None, corpora: Sequence[str] = ()) -> Heading:
    """Pages of earlier releases state no kind and no corpora, so their titles have to tell."""
    if kind is None:
        matches = ((name, re.fullmatch(form, title, re.S)) for name, (*_, form) in _KINDS.items())
        kind, named = next((name, found.groups()) for name, found in matches if found)
        corpora = corpora or [name for names in named for name in re.split(", | and ", names)]
    return Heading(title, subtitle, kind, tuple(corpora))


def heading(path: Path) -> Heading | None:
    """What a page that corpus-stats wrote says of itself. None for any other file."""
    try:
        with path.open(encoding="utf-8", errors="replace") as stream:
            found = _HEAD.search(stream.read(_HEAD_LENGTH))
    except OSError:
        return None
    if not found:
        return None
    kind = found[3] if found[3] in (*_KINDS, None) else "other"
    corpora = html.unescape(found[4] or "").split()
    return headed(html.unescape(found[1]), html.unescape(found[2]), kind, corpora)


def pages(folder: Path) -> dict[Path, Heading]:
    """The pages that corpus-stats wrote in a folder, apart from its index."""
    paths = (path for path in sorted(folder.glob("[!.]*.html")) if path.name != "index.html")
    return {path: found for path in paths if (found := heading(path))}


def require_ours(path: Path, kind: str = "corpus") -> None:
    """Refuse to write over anything but a page of this kind."""
    if not path.exists():
        return
    found = heading(path)
    if found is None or found.kind != kind:
        what = f"{_KINDS[found.kind][0]} ({found.title})" if found else "not a corpus-stats report"
        raise CorpusStatsError(
            f"{path} is {what}, so it is left alone. Move it, or give another {option('reports')} "
            f"or {option('name')}."
        )


def refresh_index(folder: Path) -> None:
    """Link the pages to each other, and rewrite index.html unless it is somebody else's."""
    _link_related(folder)
    index = folder / "index.html"
    if index.exists() and not heading(index):
        return
    own, written = Heading("Reports", "The latest of each.", "other", ()), None
    # Look again after writing: another run may have added its report meanwhile.
    while (groups := _groups(folder)) != written:
        write_text(index, fill("index.html", heading=own, groups=groups))
        written = groups


def _link_related(folder: Path) -> None:
    """A corpus's report links to every other page that shows it, and each of those links back."""
    found = pages(folder)
    for path, own in found.items():
        links = [
            (other.title, quote(os.fsencode(address.name)))
            for address, other in found.items()
            if [own.kind, other.kind].count("corpus") == 1 and {*own.corpora} & {*other.corpora}
        ]
        related.fill(path, links)


def _groups(folder: Path) -> dict[str, list[tuple[str, str, str]]]:
    """(text, address, remark) for each page, under the heading of its kind."""
    groups: dict[str, list[tuple[str, str, str]]] = {title: [] for _, title, _ in _KINDS.values()}
    for path, found in pages(folder).items():
        when = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        remark = f"{found.subtitle} Written {when:%F %H:%M} UTC."
        groups[_KINDS[found.kind][1]].append((found.title, quote(os.fsencode(path.name)), remark))
    return {title: links for title, links in groups.items() if links}
