"""Flags that name a path through lists, such as `texts.0`, `evidence.text` or `evidence.*.1`."""

from typing import Any

from corpus_stats.corpora.cells import records, unpacked
from corpus_stats.formats.json_records import from_records
from corpus_stats.formats.stream import Batch, Batches, Context

NAME = "paths through lists"


def recognises(first: Batch, context: Context) -> bool:
    starts = _starts(first.frame.columns, context)
    return bool(starts) and any(
        _at(unpacked(record.get(name)), steps) not in (None, [])
        for _, record in records([first])
        for name, steps in starts.values()
    )


def rows(batches: Batches, context: Context) -> Batches:
    for batch in batches:
        starts = _starts(batch.frame.columns, context)
        found = list(records([batch]))
        for _, record in found:
            for path, (name, steps) in starts.items():
                if (value := _at(unpacked(record.get(name)), steps)) is not None:
                    record[path] = value
        yield from from_records(found, context)


def _starts(names: list[str], context: Context) -> dict[str, tuple[str, list[str]]]:
    """For each path that is no column, the column in which it starts and its further steps."""
    return {
        path: (name, path.removeprefix(f"{name}.").split("."))
        for path in context.expected
        for name in sorted(names, key=len)
        if path not in names and path.startswith(f"{name}.")
    }


def _at(value: Any, steps: list[str]) -> Any:
    """A number takes one item of a list. A name or * goes into every item, and gives a list."""
    if not steps:
        return value
    step, *rest = steps
    if isinstance(value, dict):
        return _at(value.get(step), rest)
    if not isinstance(value, list):
        return None
    if step.isdecimal():
        return _at(value[int(step)], rest) if int(step) < len(value) else None
    found = (_at(item, rest if step == "*" else steps) for item in value)
    lists = (item if isinstance(item, list) else [item] for item in found)
    return [item for items in lists for item in items if item is not None]
