"""The bytes of a file or of a zip's member, gzipped or not. Nothing is unpacked to disk."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Literal, cast

from corpus_stats.errors import CorpusStatsError, readable
from corpus_stats.formats import limits

BLOCK_BYTES = 8 * 2**20
HEAD_BYTES = 2**16
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile)


@dataclass(frozen=True)
class Source:
    path: Path
    member: str | None = None
    #: Whether it has a label a line, for the records of the file before it, and how that is known.
    holds_labels: Literal["by name", "as given"] | None = field(default=None, compare=False)
    #: The names of its columns' integer classes, where another file states them.
    class_names: tuple[tuple[str, tuple[str, ...]], ...] = field(default=(), compare=False)

    def __str__(self) -> str:
        return readable(f"{self.path}/{self.member}" if self.member else self.path)

    @property
    def name(self) -> str:
        return PurePosixPath(self.member).name if self.member else readable(self.path.name)

    @property
    def title(self) -> str:
        """Its name, after that of its archive if it has one."""
        return f"{readable(self.path.name)}/{self.member}" if self.member else self.name

    @property
    def suffix(self) -> str:
        """In lower case, and without `.gz`."""
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    def chunks(self, size: int | None = None) -> Iterator[bytes]:
        with _explained(self), ExitStack() as stack:
            packed, unpacked = self.path.stat().st_size, 0
            stream: IO[bytes] = stack.enter_context(self.path.open("rb"))
            if self.member:
                archive = stack.enter_context(zipfile.ZipFile(stream))
                stream = stack.enter_context(archive.open(self.member))
            if cast(io.BufferedReader, stream).peek(2).startswith(b"\x1f\x8b"):
                stream = cast(IO[bytes], stack.enter_context(gzip.GzipFile(fileobj=stream)))
            while chunk := stream.read(size or BLOCK_BYTES):
                unpacked += len(chunk)
                limits.check_expansion(str(self), packed, unpacked)
                yield chunk

    def head(self) -> bytes:
        return next(self.chunks(HEAD_BYTES), b"")

    def check_expansion(self) -> None:
        """Run through data that starts very repetitive, to reach the limit before parsing any."""
        head = self.head()
        if len(head) == HEAD_BYTES and len(zlib.compress(head)) * limits.EXPANSION < 4 * len(head):
            deque(self.chunks(), maxlen=0)

    def whole(self) -> Path | bytes:
        """For formats that seek: the path of a plain file, else the unpacked bytes."""
        with _explained(self), self.path.open("rb") as stream:
            plain = not self.member and stream.read(2) != b"\x1f\x8b"
        return self.path if plain else b"".join(self.chunks())

    def members(self) -> list[str]:
        """The names of the files in a zip."""
        with _explained(self):
            data = self.whole()
            with zipfile.ZipFile(data if isinstance(data, Path) else io.BytesIO(data)) as archive:
                files = [info for info in archive.infolist() if not info.is_dir()]
            size = self.path.stat().st_size
        limits.check_expansion(str(self), size, sum(info.file_size for info in files))
        names = [info.filename for info in files]
        if len(names) > limits.ARCHIVE_FILES:
            raise CorpusStatsError(
                f"{self} holds more than {limits.ARCHIVE_FILES:,} files, which is the limit. "
                "Unpack it yourself and pass the corpus's files."
            )
        if len(set(names)) < len(names):
            raise CorpusStatsError(f"{self} holds two files of one name. Pack it again.")
        return names


@contextmanager
def _explained(source: Source) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise CorpusStatsError(
            f"{source} is truncated or damaged ({error}). Copy or download it again."
        ) from None
    except OSError as error:
        raise CorpusStatsError(f"Cannot read {source}: {error.strerror or error}.") from None
    except RuntimeError:  # What zipfile raises for a password or a method that it lacks.
        raise CorpusStatsError(
            f"{source} is encrypted, or packed in a way that cannot be read. Unpack it yourself."
        ) from None
