"""The errors that a user can cause and fix."""

from collections.abc import Iterable


class CorpusStatsError(Exception):
    """A mistake in the input or the settings. The message names the cause and the fix."""


class DownloadError(CorpusStatsError):
    """A download failed. Unlike bad input, it is worth trying again."""


def listing(names: Iterable[object], most: int = 20) -> str:
    """Names for a message: quoted, and cut short when there are many."""
    quoted = [repr(str(name)) for name in names]
    more = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + more if quoted else "none"
