"""Frames as one short string, for a page's script to unpack when the reader asks for them."""

import base64
import gzip
import json
from collections.abc import Mapping

import polars as pl

#: Columns that mostly count upward, whose steps are shorter to write than their values.
_COUNTING = ("row", "pair", "example")


def packed(frames: Mapping[str, pl.DataFrame]) -> str:
    """Base64 of gzipped JSON, a column at a time. `unpack` of common.js gives the rows back."""
    tables = {
        name: {column.name: _column(column) for column in frame} for name, frame in frames.items()
    }
    text = json.dumps(tables, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=5, mtime=0)).decode()


def _column(column: pl.Series) -> dict[str, object]:
    if column.name in _COUNTING:
        signed = column.cast(pl.Int64)
        return {"steps": (signed - signed.shift(fill_value=0)).to_list()}
    if column.dtype == pl.String and column.n_unique() < 0.7 * len(column):
        distinct = column.drop_nulls().unique(maintain_order=True)
        codes = column.cast(pl.Enum(distinct)).to_physical()
        return {"distinct": distinct.to_list(), "codes": codes.to_list()}
    return {"values": (column.fill_nan(None) if column.dtype.is_float() else column).to_list()}
