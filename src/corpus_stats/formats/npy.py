"""NumPy's .npy files. An array of objects is a pickle, which could run code, so is refused."""

import io
import math
from tokenize import TokenError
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
    stream = io.BytesIO(data)
    try:
        array: np.ndarray = np.load(stream, allow_pickle=False)
    except (ValueError, TypeError, SyntaxError, OverflowError, MemoryError, TokenError) as error:
        if str(error).startswith("Object arrays"):
            raise CorpusStatsError(
                f"{name} holds pickled Python objects, which are never loaded, since they can run "
                "code. Save an array of numbers or of text, such as array.astype(str)."
            ) from None
        raise CorpusStatsError(
            f"{name} is truncated or damaged ({str(error).splitlines()[0]}). Save it again."
        ) from None
    if stream.read(1) or array.size > len(data):
        raise CorpusStatsError(f"{name} holds several arrays, or is damaged. Save one array.")
    return array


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
