"""Fact checking: a premise that is a list of sentences, or of objects that each hold one."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from corpus_stats.corpora import cells
from corpus_stats.errors import option
from corpus_stats.formats import columns
from corpus_stats.formats.json_records import from_records
from corpus_stats.formats.stream import Batch, Batches, Context

NAME = "evidence in lists"
_KEYS = (
    "text",
    "sentence",
    "sentences",
    "evidence",
    "evidencetext",
    "content",
    "passage",
    "snippet",
)


def recognises(first: Batch, context: Context) -> bool:
    name = cells.texts(first.frame.columns, context).get("premise")
    if name is None:
        return False
    if (
        name in first.literal
        and (first.frame[name].str.starts_with("[") & first.literal[name]).any()
    ):
        return True
    # A table holds its lists as text, and there a premise such as "[1]" is no sign of them.
    found = cells.sample(first, name)
    return (
        bool(found)
        and all(isinstance(cell, list) and _sentences(cell) is not None for cell in found)
        and any(found)
    )


def rows(batches: Batches, context: Context) -> Batches:
    first = next(batches)
    name = cells.texts(first.frame.columns, context)["premise"]

    def joined() -> Iterator[tuple[int, cells.Record]]:
        for line, record in cells.records(chain([first], batches)):
            if not isinstance(cell := cells.unpacked(record.get(name)), list):
                yield line, record
            elif (sentences := _sentences(cell)) is not None:
                yield line, record | {name: " ".join(filter(None, map(str.strip, sentences)))}
            else:
                reason = f"{name!r} is a JSON list, but not of sentences"
                paths = f"{name}.text or {name}.*.1"
                fix = f"Give {option('premise_column')} the path to them, such as {paths}"
                context.reject(line, reason, fix, "--premise-column")

    return from_records(joined(), context)


def _sentences(items: list[Any]) -> list[str] | None:
    """None if an item is anything else, such as FEVER's page and line in place of the text."""
    found = []
    for item in items:
        own = [item]
        if isinstance(item, dict) and (key := columns.find(list(item), _KEYS)):
            own = item[key] if isinstance(item[key], list) else [item[key]]
        found += [text for text in own if text is not None]
    return found if all(type(text) is str for text in found) else None
