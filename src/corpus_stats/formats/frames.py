"""Tables in memory: Polars, pandas, Arrow and Hugging Face's, read as a file's rows are."""

import hashlib
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import polars as pl
import polars.selectors as cs

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats.stream import Batches, Context, from_typed, in_runs
from corpus_stats.settings.reading import Frame

#: Few enough rows to hold at once, however long their texts.
PIECE_ROWS = 500


def frames_of(source: Any) -> tuple[Frame, ...]:
    """A table, or a mapping of split names to tables, as the `sources` of a corpus."""
    if isinstance(source, Mapping) and source:
        return tuple(_frame(table, str(split)) for split, table in source.items())
    return (_frame(source, None),)


def _frame(table: Any, split: str | None) -> Frame:
    features = getattr(table, "features", None) if hasattr(table, "with_format") else None
    if isinstance(features, Mapping):
        kinds: dict[str, Any] = {
            key: getattr(kind, "feature", kind) for key, kind in features.items()
        }
        names = {key: kind.names for key, kind in kinds.items() if hasattr(kind, "names")}
    else:
        schema = getattr(table, "schema", None) if hasattr(table, "column_names") else None
        names = class_names(getattr(schema, "metadata", None) or {})
    rows = to_polars(table)
    digest = hashlib.sha256(json.dumps(names).encode())
    for piece in rows.iter_slices(10 * PIECE_ROWS):
        # The oldest layout holds a piece's own text, and nothing of the rows around it.
        piece.write_ipc_stream(data := io.BytesIO(), compat_level=pl.CompatLevel.oldest())
        digest.update(data.getbuffer())
    return Frame(rows, digest.hexdigest(), split, names)


def to_polars(table: Any, column: str | None = None) -> pl.DataFrame:
    """A Polars frame from any table. With `column`, a plain sequence becomes that column."""
    library = type(table).__module__.partition(".")[0]
    try:
        if isinstance(table, pl.DataFrame | pl.LazyFrame):
            return table.lazy().collect()
        if library == "pandas" and table.ndim == 2:
            return pl.from_pandas(table.rename(columns=str))
        if hasattr(table, "with_format") and hasattr(table, "num_rows"):
            # Not its `data`, which knows nothing of `filter`, `select` and `shuffle`.
            return pl.DataFrame(table.with_format("arrow")[:])
        if hasattr(table, "__arrow_c_stream__") and hasattr(table, "schema"):
            return pl.DataFrame(table)
        if column and (isinstance(table, Sequence | pl.Series) or hasattr(table, "tolist")):
            values = table.tolist() if hasattr(table, "tolist") else table
            return pl.Series(column, values).to_frame()
    except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise CorpusStatsError(f"Cannot read this {type(table).__name__}: {error}") from None
    raise CorpusStatsError(
        "Expected a path, a Polars, pandas or Arrow table, a Hugging Face Dataset, or a dict of "
        f"split names to tables, and got a {type(table).__name__}."
    )


def class_names(metadata: Mapping[bytes, bytes]) -> dict[str, list[str]]:
    """The label names that Hugging Face keeps in an Arrow schema's metadata."""
    try:
        features = json.loads(metadata[b"huggingface"])["info"]["features"]
        # A list of labels is a feature inside a feature, or else inside a list.
        inner = {
            k: v[0] if isinstance(v, list) else v.get("feature", v) for k, v in features.items()
        }
        return {
            name: [str(label) for label in feature["names"]]
            for name, feature in inner.items()
            if isinstance(feature, dict) and feature.get("names")
        }
    except (LookupError, ValueError, TypeError, AttributeError):
        return {}


def read(frame: Frame, context: Context) -> Batches:
    context.how["format"], context.class_names = "a table in memory", {**frame.class_names}
    return batches(frame.rows.iter_slices(PIECE_ROWS), context)


def batches(pieces: Iterable[pl.DataFrame], context: Context) -> Batches:
    """Small pieces of a typed table, put together into batches of a bounded size."""
    context.unit, line = "row", 1
    # A category's text is stored once, and would be left out of the size.
    texts = (piece.cast({cs.categorical() | cs.enum(): pl.String}) for piece in pieces)
    for run in in_runs(texts, pl.DataFrame.estimated_size):
        yield (batch := from_typed(pl.concat(run, rechunk=True), line))
        line += len(batch.lines)
