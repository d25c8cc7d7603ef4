"""Notes, warnings and progress. Library code logs them; the command line decides how they look."""

import logging
import re
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

log = logging.getLogger("corpus_stats")

_SECONDS_BETWEEN_LINES = 10.0
_bar_in_use = threading.Lock()
#: The stages that are under way, outermost first. Only the innermost speaks.
_under_way: list[threading.Event] = []


def visible(text: str) -> str:
    """Text with its control characters spelt out, so that a corpus cannot drive the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda found: repr(found[0])[1:-1], text)


def aligned(rows: list[list[str]], right: Sequence[bool] = (), ruled: bool = False) -> str:
    """Rows as columns of text. Those that are `right` are set flush right."""
    from rich.cells import cell_len

    def padded(cell: str, width: int, flush_right: bool) -> str:
        space = " " * (width - cell_len(cell))
        return space + cell if flush_right else cell + space

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    rows = [rows[0], ["-" * width for width in widths], *rows[1:]] if ruled else rows
    sides = right or [False] * len(widths)
    return "\n".join("  ".join(map(padded, row, widths, sides)).rstrip() for row in rows)


@contextmanager
def muted() -> Iterator[None]:
    """Drop every message."""

    def wanted(record: logging.LogRecord) -> bool:
        return False

    log.addFilter(wanted)
    try:
        yield
    finally:
        log.removeFilter(wanted)


@contextmanager
def progress(title: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Yield `advance(steps)`: a bar on a terminal, and a plain line now and then in a log."""
    wanted = sys.stderr.isatty() and log.isEnabledFor(logging.INFO)
    if wanted and _bar_in_use.acquire(blocking=False):
        try:
            with _bar(title, total) as advance:
                yield advance
        finally:
            _bar_in_use.release()
    else:
        with _lines(title, total) as advance:
            yield advance


@contextmanager
def _bar(title: str, total: float | None) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(title), total=total)
        yield lambda steps: bar.advance(task, steps)


@contextmanager
def _lines(title: str, total: float | None) -> Iterator[Callable[[float], None]]:
    steps: list[float] = []
    over = threading.Event()

    def tell() -> None:
        while not over.wait(_SECONDS_BETWEEN_LINES):
            done = f"{sum(steps):,.0f}" + (f" of {total:,.0f}" if total else "")
            if over in _under_way[-1:]:
                log.info("%s: %s", title, "still working" if total == 1 else done)

    _under_way.append(over)
    threading.Thread(target=tell, daemon=True).start()
    try:
        yield steps.append
    finally:
        over.set()
        _under_way.remove(over)
