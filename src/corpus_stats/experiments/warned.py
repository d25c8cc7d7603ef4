"""The warnings that an experiment logs, kept for its page."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from corpus_stats.messages import log


class _Keeper(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.warnings: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.warnings.append(record.getMessage())


@contextmanager
def warnings_logged() -> Iterator[list[str]]:
    """Yield a list that gains each warning. They are still logged."""
    keeper = _Keeper()
    log.addHandler(keeper)
    try:
        yield keeper.warnings
    finally:
        log.removeHandler(keeper)
