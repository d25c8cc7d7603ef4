"""A copy of a file in its own format, in which nothing differs but what was asked for."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import records, registry
from corpus_stats.formats.editing import arrow, text, xlsx
from corpus_stats.formats.editing.copy import Copy, NotEditableError
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batch, Context
from corpus_stats.settings.reading import Dialect

__all__ = ["FORMATS", "Copy", "NotEditableError", "edited", "is_own_format", "saved"]

FORMATS: dict[str, Callable[[Copy], bytes]] = {
    "delimited text": text.delimited,
    "JSON": text.json_records,
    "JSON Lines": text.json_records,
    "Parquet": lambda copy: arrow.edited([copy]),
    "Arrow": lambda copy: arrow.edited([copy]),
    "xlsx": xlsx.edited,
}


def saved(source: Source, how: dict[str, str]) -> Batch:
    """All of a file's records, read as `how` says that they were."""
    told = {key: how.get(key) for key in ("encoding", "separator", "quoting", "sheet")}
    if header := how.get("header"):
        told["header"] = "no" if header == "none" else header.split()[-1]
    context = Context(str(source), Dialect.model_validate(told), skip_bad_rows=True)
    return records.stacked([*registry.as_saved([source], context)])


def is_own_format(source: Source, how: dict[str, str], path: Path) -> bool:
    suffix = Source(path).suffix
    tabs = suffix == ".tsv" and how.get("separator") == "tab"
    return suffix == source.suffix or tabs


def edited(copies: Sequence[Copy]) -> bytes:
    """One file's bytes. Only Parquet and Arrow files can be put together into one."""
    first, *others = copies
    if others:
        return arrow.edited(copies)
    data = FORMATS[first.how["format"]](first)
    _read_back(first, data)
    return data


def _read_back(copy: Copy, data: bytes) -> None:
    wanted = records.taken(records.changed(copy.batch, copy.cells), copy.kept).frame
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, f"copy{copy.source.suffix}")).write_bytes(data)
        try:
            found = saved(Source(path), copy.how).frame
        except CorpusStatsError:
            raise NotEditableError from None
    # The other formats are edited by a library, and spell a number in their own way.
    exact = copy.how["format"] not in ("Parquet", "Arrow", "xlsx")
    if len(found) != len(wanted) or not all(
        cells.name in found.columns and cells.equals(found[cells.name])
        for cells in wanted
        if exact and cells.count()
    ):
        raise NotEditableError
