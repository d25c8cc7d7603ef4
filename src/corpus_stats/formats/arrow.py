"""Parquet and Arrow files, with the label names that Hugging Face keeps in their metadata."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batches, Context, from_typed

_BATCH_ROWS = 50_000


def recognises(source: Source, context: Context) -> bool:
    head = source.head()
    return head.startswith((b"ARROW1\0\0", b"\xff\xff\xff\xff")) or (
        head.startswith(b"PAR1") and not head[4:5].isalnum()
    )


def read(source: Source, context: Context) -> Batches:
    import pyarrow as pa

    context.unit, line = "row", 1
    try:
        for part in _parts(source, context):
            yield from_typed(pl.DataFrame(part), line)
            line += part.num_rows
    except (pa.ArrowException, OSError, UnicodeError, pl.exceptions.PolarsError) as error:
        raise CorpusStatsError(
            f"{source} is truncated or damaged ({str(error).strip().splitlines()[0]}). "
            "Copy or save it again."
        ) from None


def _parts(source: Source, context: Context) -> Iterator[Any]:
    import pyarrow as pa
    import pyarrow.parquet

    head, data = source.head(), source.whole()
    with data.open("rb") if isinstance(data, Path) else pa.BufferReader(data) as stream:
        context.how["format"] = "Parquet" if head.startswith(b"PAR1") else "Arrow"
        if head.startswith(b"PAR1"):
            file = pyarrow.parquet.ParquetFile(stream, pre_buffer=False)
            schema, parts = file.schema_arrow, file.iter_batches(_BATCH_ROWS)
        elif head.startswith(b"ARROW1"):
            file = pa.ipc.open_file(stream)
            schema, parts = file.schema, map(file.get_batch, range(file.num_record_batches))
        else:
            parts = pa.ipc.open_stream(stream)
            schema = parts.schema
        context.class_names = _class_names(schema.metadata or {})
        for part in parts:
            part.validate(full=True)
            yield part


def _class_names(metadata: dict[bytes, bytes]) -> dict[str, list[str]]:
    try:
        features = json.loads(metadata[b"huggingface"])["info"]["features"]
        return {
            name: [str(label) for label in feature["names"]]
            for name, feature in features.items()
            if isinstance(feature, dict) and feature.get("names")
        }
    except (KeyError, ValueError, TypeError, AttributeError):
        return {}
