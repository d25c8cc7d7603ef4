"""Predictions that Python holds, as the frame that a file of them would give."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import columns, label_names, limits
from corpus_stats.formats.frames import to_polars
from corpus_stats.formats.npy import array_frame

_COLUMN = "prediction"


def predictions_frame(value: Any) -> pl.DataFrame:
    """A frame from a table, an array, a tensor, a list, a dict or `Trainer.predict`'s result."""
    try:
        return _frame(value)
    except (TypeError, ValueError, RecursionError, pl.exceptions.PolarsError) as error:
        raise CorpusStatsError(f"Cannot read this {type(value).__name__}: {error}") from None


def _frame(value: Any) -> pl.DataFrame:
    if type(value).__module__.partition(".")[0] == "pandas" and hasattr(value, "reset_index"):
        table = value.to_frame(_COLUMN) if value.ndim == 1 else value
        # The index may hold ids, or show that the rows were shuffled.
        if any(table.index.names):
            table = table.reset_index()
        elif table.index.nlevels == 1 and table.index.to_list() != [*range(len(table))]:
            name = "Unnamed: 0" if table.index.dtype.kind in "iu" else "index"
            table = table if name in table else table.reset_index(names=name)
        if any(kind == np.dtype(object) for kind in table.dtypes):
            return _records(table.astype(object).where(table.notna(), None).to_dict("records"))
        return to_polars(table)
    if hasattr(value, "label_ids") and hasattr(value, "predictions"):
        return _from_trainer(value.predictions, value.label_ids)
    if (
        isinstance(value, pl.DataFrame | pl.LazyFrame)
        or hasattr(value, "column_names")
        or hasattr(value, "read_all")
    ):
        return to_polars(value)
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return array_frame(value, "The array of predictions", _COLUMN)
    if isinstance(value, Mapping):
        return _from_mapping(value)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | set | frozenset):
        return _records(_plain(value) if _is_array(value) else list(value))
    raise TypeError("expected a path, a table, an array or a list")


def _from_trainer(predictions: Any, gold: Any) -> pl.DataFrame:
    # A model that returns more than logits, as BART does, gives a tuple with those first.
    frame = _frame(predictions[0] if isinstance(predictions, tuple) else predictions)
    frame = frame.rename({_COLUMN: "predictions"})
    if gold is None or isinstance(gold, tuple):
        return frame
    return frame.with_columns(label_ids=_frame(gold).to_series())


def _from_mapping(value: Mapping[Any, Any]) -> pl.DataFrame:
    if "predictions" in value and {"label_ids", "metrics"} >= value.keys() - {"predictions"}:
        return _from_trainer(value["predictions"], value.get("label_ids"))
    parts = {key: _plain(part) if _is_array(part) else part for key, part in value.items()}
    if any(isinstance(key, str) and columns.is_known(key) for key in parts) or all(
        isinstance(key, str) and label_names.inference_name(key) for key in parts
    ):
        rows = zip(*parts.values(), strict=True)
        return _records([dict(zip(parts, row, strict=True)) for row in rows])
    return _records([{"id": key} | _record(part) for key, part in parts.items()])


def _is_array(value: Any) -> bool:
    return any(hasattr(value, name) for name in ("tolist", "to_list", "to_pylist"))


def _plain(value: Any) -> Any:
    """An array, a tensor or one of their numbers as Python's own lists and numbers."""
    for name in ("tolist", "to_pylist", "to_list"):
        if hasattr(value, name):
            return getattr(value, name)()
    return str(value)


def _record(item: Any) -> dict[Any, Any]:
    item = _plain(item) if _is_array(item) else item
    if isinstance(item, list | tuple) and len(item) == 1:  # A batch of one, or a single output.
        return _record(item[0])
    return dict(item) if isinstance(item, Mapping) else {_COLUMN: item}


def _records(items: list[Any]) -> pl.DataFrame:
    # Every cell is text, as in a file, since one column may mix numbers with refusals.
    rows = [dict(_cells(_record(item))) if item is not None else {} for item in items]
    names = dict.fromkeys(name for row in rows for name in row) or [_COLUMN]
    limits.check_columns("The table of predictions", len(names))
    return pl.DataFrame(
        {name: pl.Series([row.get(name, "") for row in rows], dtype=pl.String) for name in names}
    )


def _cells(record: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, Mapping):
            yield from _cells(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", _text(value)


def _text(value: Any) -> str:
    value = _plain(value) if _is_array(value) else value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, list | tuple | bool):
        return json.dumps(value, default=_plain, ensure_ascii=False)
    return str(value)
