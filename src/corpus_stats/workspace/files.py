"""Files known by their content, and writes that are whole or absent."""

import hashlib
import os
import platform
import shutil
import stat
import tempfile
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from corpus_stats.errors import CorpusStatsError

_OPEN_FILES = ("/dev", "/dev/fd", "/proc/self/fd")
#: A cached file under this size is hashed whenever it is used, which is quicker than a sync.
SMALL = 64_000
_DRAFT = f".corpus-stats-{zlib.crc32(platform.node().encode()):08x}-"


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CorpusStatsError(f"Cannot read {path}: {error.strerror}.") from None


def sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with _reading(path), path.open("rb", buffering=0) as stream:
        while block := stream.read(2**18):  # `file_digest` first clears a buffer of this size.
            digest.update(block)
    return digest.hexdigest()


def stamp(path: Path) -> tuple[int, int]:
    """Size and modification time, which show cheaply that a file has not changed."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def strict_stamp(path: Path) -> list[int]:
    """A stamp that also shows a file that was swapped for another, or had its date set back."""
    status = path.stat()
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns, path.lstat().st_ino]


@dataclass(frozen=True)
class File:
    """A file and the hash of its content. Only the hash goes into a stage's key."""

    path: Path
    sha256: str
    #: For a file from outside the cache, its strict stamp from before the hash was taken.
    stamp: list[int] | None = field(default=None, compare=False, repr=False)

    @classmethod
    def at(cls, path: Path) -> Self:
        """A user's file. A job that is given it fails if it changes before the job is done."""
        with _reading(path):
            if path.is_fifo() or path.is_char_device():
                raise CorpusStatsError(
                    f"{path} is a pipe or a device, which can be read only once. "
                    "Save its content to a file, and give that."
                )
            before = strict_stamp(path)
        return cls(path, sha256(path), before)

    def cache_key(self) -> str:
        return self.sha256

    def intact(self) -> bool:
        return self.path.is_file() and sha256(self.path) == self.sha256


@contextmanager
def unchanged(files: Iterable[File]) -> Iterator[None]:
    """Fail unless these files hold what was hashed from the start of the block to its end."""

    def now(file: File) -> list[int] | None:
        return strict_stamp(file.path) if file.path.exists() else None

    def changed(file: File) -> CorpusStatsError:
        return CorpusStatsError(f"{file.path} changed while it was being read. Run again.")

    before = {file: now(file) for file in files}
    for file, found in before.items():
        # Another machine may see the same file under another stamp.
        if found != file.stamp and not file.intact():
            raise changed(file)
    try:
        yield
    finally:  # After an error too, as the change is its likely cause.
        for file, found in before.items():
            if now(file) != found:
                raise changed(file)


def sync(path: Path) -> None:
    """Put a file on disk, so that a power cut cannot leave its name without its content."""
    with path.open("r+b") as stream:
        os.fsync(stream.fileno())


def is_stream(path: Path) -> bool:
    """Whether this is a pipe, a device, or a name such as /dev/stdout for a file that is open."""
    return path.exists() and (not path.is_file() or path.parent.as_posix() in _OPEN_FILES)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft with the suffix of `path`, which gets its content if the block succeeds.

    A symbolic link or a pipe is written through, and a file keeps its permissions.
    """
    try:
        with _poured(path) if is_stream(path) else _renamed(path) as draft:
            yield draft
    except BrokenPipeError:
        raise
    except OSError as error:
        raise CorpusStatsError(f"Cannot write {path}: {error.strerror or error}.") from None


@contextmanager
def _poured(path: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder) / f"draft{path.suffix}"
        yield draft
        with draft.open("rb") as source, path.open("ab") as stream:
            shutil.copyfileobj(source, stream)


def _sweep(folder: Path) -> None:
    """Delete the drafts that this machine's processes were writing when they were killed."""
    for draft in folder.glob(f"{_DRAFT}*") if os.name == "posix" else ():
        with suppress(OSError, ValueError, OverflowError):
            try:
                os.kill(int(draft.name.removeprefix(_DRAFT).partition("-")[0]), 0)
            except ProcessLookupError:
                draft.unlink()


@contextmanager
def _renamed(path: Path) -> Iterator[Path]:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f"{_DRAFT}{os.getpid()}-{uuid.uuid4().hex[:8]}.tmp{path.suffix}")
    target.parent.mkdir(parents=True, exist_ok=True)
    _sweep(target.parent)
    try:
        old = target.stat()
    except FileNotFoundError:
        old = None
    try:
        if old:
            draft.touch(mode=0o600)  # The file may be private, so its draft is.
        yield draft
        sync(draft)
        if old:
            with suppress(OSError, AttributeError):  # Not every user or system may set these.
                os.chown(draft, -1, old.st_gid)
                os.chown(draft, old.st_uid, -1)
            with suppress(OSError):
                draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CorpusStatsError(f"Cannot make the folder {path}: {error.strerror}.") from None


def sql_folder() -> Path:
    """The project's SQL: inside the package in a wheel, and at the top of a checkout."""
    package = Path(__file__).parents[1]
    return package / "sql" if (package / "sql").is_dir() else package.parents[1] / "sql"
