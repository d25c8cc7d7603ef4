"""Holding back messages from lower layers that mean nothing to a shared task's user."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from corpus_stats.messages import log


@contextmanager
def muted(phrase: str = "") -> Iterator[None]:
    """Drop the messages that hold `phrase`: by default, all."""

    def wanted(record: logging.LogRecord) -> bool:
        return phrase not in record.getMessage()

    log.addFilter(wanted)
    try:
        yield
    finally:
        log.removeFilter(wanted)
