"""The errors that a user can cause and fix."""

from collections.abc import Iterable


class CorpusStatsError(Exception):
    """A mistake in the input or the settings. The message names the cause and the fix.

    Code tells errors apart by their class and their `flags`, and never by their words.
    """

    def __init__(self, message: str, *, flags: Iterable[str] = ()) -> None:
        super().__init__(message)
        #: The flags that the message advises, for a command that lacks them to say where they are.
        self.flags = frozenset(flags)


class BadRowError(CorpusStatsError):
    """One row of a file cannot be read."""

    #: The file, the line and what is wrong there, without the advice.
    fault: str


class DownloadError(CorpusStatsError):
    """A download failed. Unlike bad input, it is worth trying again."""


def listing(names: Iterable[object], most: int = 20) -> str:
    """Names for a message: quoted, and cut short when there are many."""
    quoted = [repr(str(name)) for name in names]
    more = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + more if quoted else "none"


def readable(name: object) -> str:
    """A path as text that can be stored and shown, even where its bytes are not UTF-8."""
    return str(name).encode(errors="surrogateescape").decode(errors="backslashreplace")
