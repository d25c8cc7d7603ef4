"""What a workspace last read from, and wrote to, each of the user's paths."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

from corpus_stats.errors import CorpusStatsError
from corpus_stats.workspace.files import write_text

Deed = Literal["read", "written"]


def _note(workspace: Path, path: Path, deed: Deed) -> Path:
    # Relative, so that it holds when a project is moved together with its workspace.
    where = Path(os.path.realpath(path))
    with suppress(ValueError):
        where = where.relative_to(Path(os.path.realpath(workspace)).parent)
    return workspace / "paths" / f"{hashlib.sha256(bytes(where)).hexdigest()[:32]}.{deed}"


def recall(workspace: Path, path: Path, deed: Deed) -> str | None:
    """The hash of the content that was last read from this path, or written to it."""
    with suppress(OSError, ValueError):
        return _note(workspace, path, deed).read_text(encoding="ascii")
    return None


def remember(workspace: Path, path: Path, deed: Deed, sha256: str) -> None:
    if recall(workspace, path, deed) != sha256:
        with suppress(CorpusStatsError):  # A workspace may be read-only.
            write_text(_note(workspace, path, deed), sha256)
