"""A whole file as a table of text: the reading layer under predictions and shared-task files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing, readable
from corpus_stats.formats import containers, paths, registry, selecting
from corpus_stats.formats.stream import Batches, Context, ReadInfo, from_typed
from corpus_stats.settings.reading import Dialect


@dataclass
class Table(ReadInfo):
    #: Every column is String, and an empty cell is "". Blank rows are left out.
    frame: pl.DataFrame
    #: Where each row starts, from 1, counted in `unit`s.
    lines: pl.Series

    def error(self, row: int, message: str, *flags: str) -> CorpusStatsError:
        """An error that names the file and the line of a row of `frame`."""
        return CorpusStatsError(
            f"{self.name}, {self.unit} {self.lines[row]}: {message}", flags=flags
        )


def read_table(path: Path, dialect: Dialect = Dialect(), expected: Sequence[str] = ()) -> Table:  # noqa: B008
    """Read a file in any format. `expected` names columns that help to find the header."""
    sources = containers.files_of(path)
    if len(sources) > 1 or path.is_dir():
        raise CorpusStatsError(
            f"{path} holds {listing(source.name for source in sources)}. Pass one file."
        )
    context = Context(str(sources[0]), dialect, expected=tuple(expected))
    return _table(registry.batches(sources, context), context, readable(path.name))


def _table(rows: Batches, context: Context, title: str) -> Table:
    batches = [paths.with_columns(batch, context.expected) for batch in rows]
    return Table(
        context.name,
        pl.concat([batch.frame for batch in batches], how="diagonal").fill_null(""),
        pl.concat([batch.lines for batch in batches]),
        unit=context.unit,
        named=context.named,
        how=context.how,
        class_names=context.class_names,
        notes=[f"{title}: {note}" for note in context.notes],
        warnings=[f"{title}: {warning}" for warning in context.warnings],
    )


def as_table(
    frame: pl.DataFrame,
    name: str,
    dialect: Dialect = Dialect(),  # noqa: B008
    expected: Sequence[str] = (),
) -> Table:
    """A frame in memory, as if it had been read from a file."""
    if frame.is_empty():
        raise CorpusStatsError(f"{name} is empty: it has no rows.")
    context = Context(name, dialect, expected=tuple(expected), unit="row")
    return _table(selecting.selected(iter([from_typed(frame)]), context), context, name)


def numbers(cells: pl.Expr) -> pl.Expr:
    """Cells as finite numbers, else null. A decimal comma and a typeset minus are understood."""
    plain = cells.str.normalize("NFKC").str.strip_chars().str.replace_many([",", "−"], [".", "-"])
    number = plain.cast(pl.Float64, strict=False)
    return pl.when(number.is_finite()).then(number)
