"""Dotted paths through lists, such as `texts.0`, `evidence.text` or `evidence.*.1`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import polars as pl

from corpus_stats.formats import json_records
from corpus_stats.formats.stream import Batch


def starts(names: list[str], paths: Sequence[str]) -> dict[str, tuple[str, list[str]]]:
    """For each path that is no column, the column in which it starts and its further steps."""
    return {
        path: (name, path.removeprefix(f"{name}.").split("."))
        for path in paths
        for name in sorted(names, key=len)
        if path not in names and path.startswith(f"{name}.")
    }


def at(value: Any, steps: list[str]) -> Any:
    """A number takes one item of a list. A name or * goes into every item, and gives a list."""
    if not steps:
        return value
    step, *rest = steps
    if isinstance(value, dict):
        return at(value.get(step), rest)
    if not isinstance(value, list):
        return None
    if step.isdecimal():
        return at(value[int(step)], rest) if int(step) < len(value) else None
    found = (at(item, rest if step == "*" else steps) for item in value)
    lists = (item if isinstance(item, list) else [item] for item in found)
    return [item for items in lists for item in items if item is not None]


def with_columns(batch: Batch, paths: Sequence[str]) -> Batch:
    """The batch with a column for each path that leads to something in its cells of JSON."""
    frame = batch.frame
    for path, (name, steps) in starts(frame.columns, paths).items():
        if any(cells := [_cell(cell, steps) for cell in frame[name]]):
            frame = frame.with_columns(pl.Series(path, cells, pl.String))
    return replace(batch, frame=frame)


def _cell(cell: str | None, steps: list[str]) -> str | None:
    with suppress(ValueError, RecursionError):
        return json_records.as_cell(at(json_records.parse(cell or ""), steps))
    return None
