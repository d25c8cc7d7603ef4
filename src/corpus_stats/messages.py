"""Notes, warnings and progress. Library code logs them; the command line decides how they look."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger("corpus_stats")

_SECONDS_BETWEEN_LINES = 5.0
_bar_in_use = threading.Lock()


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
        yield _lines(title, total)


@contextmanager
def _bar(title: str, total: float | None) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(title), total=total)
        yield lambda steps: bar.advance(task, steps)


def _lines(title: str, total: float | None) -> Callable[[float], None]:
    done, last_line = 0.0, time.monotonic()

    def advance(steps: float) -> None:
        nonlocal done, last_line
        done += steps
        if time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            log.info("%s: %s", title, f"{done:,.0f}" + (f" of {total:,.0f}" if total else ""))

    return advance
