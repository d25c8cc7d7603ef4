"""Parallel files with a value a line: s1.X, s2.X and labels.X."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import decoding
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batch, Batches, Context, cell_bytes, in_runs

PREFIXES = ("s1", "s2", "labels")


def read(sources: Sequence[Source], context: Context) -> Batches:
    """Line n of each file makes row n, so a blank line is an empty cell."""
    context.how["format"] = "parallel files"
    schema = {"line": pl.Int64, **dict.fromkeys(PREFIXES[: len(sources)], pl.String)}
    for batch in in_runs(_rows(sources, context), lambda row: cell_bytes(row[1:])):
        frame = pl.DataFrame(batch, schema, orient="row")
        yield Batch(frame.drop("line"), frame["line"])


def lines(source: Source, context: Context) -> Iterator[str]:
    own = Context(str(source), context.dialect, how=context.how, warnings=context.warnings)
    for _, block in decoding.blocks(source, own):
        yield from (line.rstrip("\r") for line in block.decode().split("\n")[:-1])


def _rows(sources: Sequence[Source], context: Context) -> Iterator[tuple[Any, ...]]:
    for line, cells in enumerate(zip_longest(*(lines(s, context) for s in sources)), 1):
        if not any(cell and cell.strip() for cell in cells):
            continue
        if None in cells:
            counts = [f"{s.name} has {sum(1 for _ in lines(s, context)):,}" for s in sources]
            raise CorpusStatsError(
                f"Parallel files need the same number of lines, but {', '.join(counts)}. "
                "Restore the missing lines."
            )
        yield line, *cells
