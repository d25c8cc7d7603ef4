"""What a workspace last read from, and wrote to, each of the user's paths."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

from corpus_stats.errors import CorpusStatsError
from corpus_stats.workspace.files import write_text

Deed = Literal["read", "written"]


def _portable(workspace: Path, path: Path) -> Path:
    """Relative, so that it holds when a project is moved together with its workspace."""
    where = Path(os.path.realpath(path))
    with suppress(ValueError):
        where = where.relative_to(Path(os.path.realpath(workspace)).parent)
    return where


def _note(workspace: Path, path: Path, deed: Deed) -> Path:
    name = hashlib.sha256(bytes(_portable(workspace, path))).hexdigest()[:32]
    return workspace / "paths" / f"{name}.{deed}"


def recall(workspace: Path, path: Path, deed: Deed) -> str | None:
    """The hash of the content that was last read from this path, or written to it."""
    with suppress(OSError, ValueError):
        return _note(workspace, path, deed).read_text(encoding="ascii")
    return None


def remember(workspace: Path, path: Path, deed: Deed, sha256: str) -> None:
    if recall(workspace, path, deed) != sha256:
        with suppress(CorpusStatsError):  # A workspace may be read-only.
            write_text(_note(workspace, path, deed), sha256)


def _place_note(workspace: Path, sha256: str, title: str) -> Path:
    name = hashlib.sha256(os.fsencode(sha256 + title)).hexdigest()[:32]
    return workspace / "paths" / f"{name}.place"


def place_of(workspace: Path, sha256: str, title: str) -> Path | None:
    """Where a source of this content and name was last read. It may have changed since."""
    with suppress(OSError, ValueError):
        where = json.loads(_place_note(workspace, sha256, title).read_text(encoding="ascii"))
        return Path(os.path.realpath(workspace)).parent / str(where)
    return None


def remember_place(workspace: Path, sha256: str, title: str, path: Path) -> None:
    if place_of(workspace, sha256, title) != Path(os.path.realpath(path)):
        with suppress(CorpusStatsError):
            where = json.dumps(str(_portable(workspace, path)))
            write_text(_place_note(workspace, sha256, title), where)
