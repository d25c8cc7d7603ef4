"""The errors that a user can cause and fix, and the pieces that their messages are built from."""

from collections.abc import Iterable
from types import SimpleNamespace

#: Who reads this process's errors. Unlike a context variable, it reaches every thread.
front_end = SimpleNamespace(command_line=False)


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


def spelled(command_line: str, python: str) -> str:
    """Whichever suits the reader. It is no use in a constant, or in a note that is stored."""
    return command_line if front_end.command_line else python


def option(name: str, value: object = None) -> str:
    """An option, given by its argument or its flag: `--label-names` or `label_names=`.

    With a value it is `--subset hard` or `subset="hard"`, and `--quick` or `quick=True`.
    """
    name = name.removeprefix("--")
    flag, argument = f"--{name.replace('_', '-')}", f"{name.replace('-', '_')}="
    if value is None or value is True:
        return spelled(flag, f"{argument}{value or ''}")
    shown = f'"{value}"' if isinstance(value, str) else value
    return spelled(f"{flag} {value}", f"{argument}{shown}")


def require_range(name: str, value: float | None, least: int, most: int | None = None) -> None:
    if value is not None and not least <= value <= (value if most is None else most):
        limits = f"at least {least}" if most is None else f"from {least} to {most}"
        raise CorpusStatsError(f"{option(name)} must be {limits}, and is {value}.")


def listing(names: Iterable[object], most: int = 20) -> str:
    """Names for a message: quoted, and cut short when there are many."""
    quoted = [repr(str(name)) for name in names]
    more = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + more if quoted else "none"


def readable(name: object) -> str:
    """A path as text that can be stored and shown, even where its bytes are not UTF-8."""
    return str(name).encode(errors="surrogateescape").decode(errors="backslashreplace")
