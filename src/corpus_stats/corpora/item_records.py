"""Items as their file had them. The first option of each keeps the whole record."""

import json
from collections.abc import Sequence
from typing import Any

import polars as pl

from corpus_stats.errors import CorpusStatsError


def records(pairs: pl.DataFrame, nested: bool) -> list[dict[str, Any]]:
    """A record for each item among `pairs`. `nested` turns `question.stem` into an object again."""
    found = [json.loads(text) for text in pairs["record"].drop_nulls()]
    return [_nested(record) for record in found] if nested else found


def table(pairs: pl.DataFrame, nested: bool = False) -> pl.DataFrame:
    """The records as a frame. A column whose values share no exact type holds JSON text."""
    rows = records(pairs, nested)
    if not rows:
        raise CorpusStatsError("No item is in this subset. Nothing was written.")
    names = dict.fromkeys(name for row in rows for name in row)
    return pl.DataFrame({name: column([row.get(name) for row in rows]) for name in names})


def _nested(record: dict[str, Any]) -> dict[str, Any]:
    whole: dict[str, Any] = {}
    for name, value in record.items():
        *parents, last = name.split(".")
        if any(".".join(parents[: n + 1]) in record for n in range(len(parents))):
            parents, last = [], name
        place = whole
        for parent in parents:
            place = place.setdefault(parent, {})
        place[last] = value
    return whole


def column(values: Sequence[object]) -> pl.Series:
    try:
        typed = pl.Series(values)
        if json.dumps(typed.to_list()) == json.dumps(values):
            return typed.cast(pl.String) if typed.dtype == pl.Null else typed
    except (TypeError, ValueError, OverflowError, pl.exceptions.PolarsError):
        pass
    texts = [
        v if v is None or isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in values
    ]
    return pl.Series(texts, dtype=pl.String)
