"""What the fast paths share. A native parser gets only blocks that are proven to be plain."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor

import polars as pl

from corpus_stats.formats.stream import Batch

_THREADS = 2


def matching_lines(block: bytes, pattern: str) -> pl.Series | None:
    """The lines of a block, if every one of them matches."""
    # Polars would take a block that starts like zlib data for that, and drop a byte-order mark.
    if block.startswith((b"x\x01", b"x^", b"\xef\xbb\xbf")):
        return None
    try:
        lines = pl.read_lines(block).to_series()
        return lines if lines.str.contains(rf"\A(?:{pattern})\z").all() else None
    except pl.exceptions.PolarsError:  # Too many columns for one expression.
        return None


def attempts(
    read: Callable[[int, bytes], Batch | None], blocks: Iterable[tuple[int, bytes]]
) -> Generator[tuple[int, bytes, Batch | None], None, None]:
    """Each block with its fast reading, if it has one. The next few are read meanwhile."""
    ahead: deque[tuple[int, bytes, Future[Batch | None]]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for line, block in blocks:
            ahead.append((line, block, pool.submit(read, line, block)))
            if len(ahead) > _THREADS:
                line, block, future = ahead.popleft()
                yield line, block, future.result()
        for line, block, future in ahead:
            yield line, block, future.result()
