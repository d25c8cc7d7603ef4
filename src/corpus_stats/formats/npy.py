"""NumPy's .npy files. An array of objects is a pickle, which could run code, so is refused."""

import io
import math
import tokenize
from typing import Any

import numpy as np
import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import limits
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batches, Context, from_typed


def recognises(source: Source, context: Context) -> bool:
    return source.head().startswith(b"\x93NUMPY")


def read(source: Source, context: Context) -> Batches:
    context.unit, context.how["format"] = "row", "NumPy"
    array = _loaded(b"".join(source.chunks()), str(source))
    context.named = bool(array.dtype.names)
    yield from_typed(array_frame(array, str(source), "1"))


def _loaded(data: bytes, name: str) -> np.ndarray:
    stream, npy = io.BytesIO(data), np.lib.format
    try:
        old = npy.read_magic(stream) == (1, 0)
        shape, _, kind = (npy.read_array_header_1_0 if old else npy.read_array_header_2_0)(stream)
        if kind.hasobject:
            raise CorpusStatsError(
                f"{name} holds pickled Python objects, which are never loaded, since they can run "
                "code. Save an array of numbers or of text, such as array.astype(str)."
            )
        # Checked before loading, so that a damaged header cannot ask for any amount of memory.
        size, left = math.prod(shape) * max(kind.itemsize, 1), len(data) - stream.tell()
        if data[stream.tell() + size :].startswith(b"\x93NUMPY"):
            raise CorpusStatsError(f"{name} holds several arrays. Concatenate them, and save one.")
        if size != left:
            raise ValueError(f"it has {left:,} bytes of data, not {size:,}")
        return npy.read_array(io.BytesIO(data), allow_pickle=False)
    except (ValueError, TypeError, SyntaxError, OverflowError, tokenize.TokenError) as error:
        raise CorpusStatsError(
            f"{name} is truncated or damaged ({str(error).splitlines()[0]}). Save it again."
        ) from None


def array_frame(array: np.ndarray, name: str, column: str) -> pl.DataFrame:
    """An array's fields as columns, or else a value or a list of numbers a row in `column`."""
    fields = {field: array[field] for field in array.dtype.names or ()} or {column: array}
    return pl.DataFrame({field: _series(values, name) for field, values in fields.items()})


def _series(array: Any, name: str) -> pl.Series:
    # Batches of one, and a regression's single output, leave axes of length 1.
    rest = [length for length in array.shape[1:] if length != 1]
    if array.ndim == 0 or rest[1:] or array.dtype.kind not in ("biuf" if rest else "biufSU"):
        raise CorpusStatsError(
            f"{name} is an array of {array.dtype} with the shape {array.shape}. Give one label, "
            "one score, or one row of numbers for each pair."
        )
    if not array.size:
        raise CorpusStatsError(f"{name} is empty: it has no rows.")
    limits.check_columns(name, math.prod(rest))
    kind = np.float64 if array.dtype.kind == "f" and array.itemsize != 4 else array.dtype
    native = np.dtype(kind).newbyteorder("=")
    return pl.Series(np.ascontiguousarray(array.reshape(len(array), *rest), native))
