"""Parquet and Arrow files, with the label names that Hugging Face keeps in their metadata."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import frames
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batches, Context


def recognises(source: Source, context: Context) -> bool:
    head = source.head()
    return head.startswith((b"ARROW1\0\0", b"\xff\xff\xff\xff")) or (
        head.startswith(b"PAR1") and not head[4:5].isalnum()
    )


def read(source: Source, context: Context) -> Batches:
    import pyarrow as pa

    try:
        yield from frames.batches(_parts(source, context), context)
    except (pa.ArrowException, OSError, UnicodeError, pl.exceptions.PolarsError) as error:
        raise CorpusStatsError(
            f"{source} is truncated or damaged ({str(error).strip().splitlines()[0]}). "
            "Copy or save it again."
        ) from None


def _parts(source: Source, context: Context) -> Iterator[pl.DataFrame]:
    import pyarrow as pa
    import pyarrow.parquet

    head, data = source.head(), source.whole()
    with data.open("rb") if isinstance(data, Path) else pa.BufferReader(data) as stream:
        context.how["format"] = "Parquet" if head.startswith(b"PAR1") else "Arrow"
        if head.startswith(b"PAR1"):
            file = pyarrow.parquet.ParquetFile(stream, pre_buffer=False)
            schema, parts = file.schema_arrow, file.iter_batches(frames.PIECE_ROWS)
        elif head.startswith(b"ARROW1"):
            file = pa.ipc.open_file(stream)
            schema, parts = file.schema, map(file.get_batch, range(file.num_record_batches))
        else:
            parts = pa.ipc.open_stream(stream)
            schema = parts.schema
        context.class_names |= frames.class_names(schema.metadata or {})
        for part in parts:
            part.validate(full=True)
            yield from pl.DataFrame(part).iter_slices(frames.PIECE_ROWS)
