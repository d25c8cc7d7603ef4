"""What is to differ between a file and its copy."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from corpus_stats.formats.records import Cells
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batch


class NotEditableError(Exception):
    """The file's layout has no room for the change, so its records must be written anew."""


@dataclass(frozen=True)
class Copy:
    source: Source
    how: dict[str, str]
    #: All the file's records, and the ascending places of those that stay.
    batch: Batch
    kept: list[int]
    cells: Cells
    #: New columns, with a row for each record that stays.
    added: pl.DataFrame

    @property
    def data(self) -> bytes:
        return b"".join(self.source.chunks())


def with_cell(record: Any, name: str, value: Any) -> Any:
    """A nested record with a new value under a dotted name, or a list with one at a position."""
    if isinstance(record, list):
        return [value if str(n) == name else own for n, own in enumerate(record, 1)]
    for key, inner in record.items() if name not in record else ():
        if isinstance(inner, dict) and name.startswith(f"{key}."):
            return record | {key: with_cell(inner, name.removeprefix(f"{key}."), value)}
    return record | {name: value}
