"""Files known by their content, and writes that are whole or absent."""

import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from corpus_stats.errors import CorpusStatsError


def sha256(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise CorpusStatsError(f"Cannot read {path}: {error.strerror}.") from None


def stamp(path: Path) -> tuple[int, int]:
    """Size and modification time, which show cheaply that a file has not changed."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns


@dataclass(frozen=True)
class File:
    """A file and the hash of its content. Only the hash goes into a stage's key."""

    path: Path
    sha256: str

    @classmethod
    def at(cls, path: Path) -> Self:
        return cls(path, sha256(path))

    def cache_key(self) -> str:
        return self.sha256

    def intact(self) -> bool:
        return self.path.is_file() and sha256(self.path) == self.sha256


def sync(path: Path) -> None:
    """Put a file on disk, so that a power cut cannot leave its name without its content."""
    with path.open("r+b") as stream:
        os.fsync(stream.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path beside `path`, with its suffix, and rename it in if the block succeeds."""
    draft = path.with_name(f".{uuid.uuid4().hex[:12]}.tmp{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            sync(draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise CorpusStatsError(f"Cannot write {path}: {error.strerror or error}.") from None


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def sql_folder() -> Path:
    """The project's SQL: inside the package in a wheel, and at the top of a checkout."""
    package = Path(__file__).parents[1]
    return package / "sql" if (package / "sql").is_dir() else package.parents[1] / "sql"
