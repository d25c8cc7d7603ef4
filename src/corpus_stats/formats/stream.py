"""What every format gives: batches of text cells, and a record of how they were read."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from itertools import groupby
from typing import TypeVar

import polars as pl

from corpus_stats.errors import BadRowError, CorpusStatsError, option
from corpus_stats.formats import limits, source
from corpus_stats.settings.reading import Dialect


@dataclass(frozen=True)
class Batch:
    #: Every column is String. An empty cell is "", and null means that the row lacks the key.
    frame: pl.DataFrame
    lines: pl.Series
    #: By column, the cells that hold a JSON number, boolean or list, or "" for JSON's null.
    literal: Mapping[str, pl.Series] = field(default_factory=dict)


@dataclass
class ReadInfo:
    """What a reader found out about one file."""

    name: str
    _: KW_ONLY
    #: What a row's place is counted in: line, row or item.
    unit: str = "line"
    #: False where there is no header, and the columns are named 1, 2, 3.
    named: bool = True
    how: dict[str, str] = field(default_factory=dict)
    #: The names of a column's integer classes, where the file states them.
    class_names: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass
class Context(ReadInfo):
    """One reading of one file. Its notes never name the file, so they can be cached by content."""

    dialect: Dialect = field(default_factory=Dialect)
    #: None where there is no flag to skip bad rows.
    skip_bad_rows: bool | None = None
    #: Column names that the user gave, which help to find the header.
    expected: tuple[str, ...] = ()
    #: The column of each role that a flag or a layout has settled. None: there is no such column.
    roles: dict[str, str | None] = field(default_factory=dict)
    skipped: list[tuple[int, str]] = field(default_factory=list)
    #: Each form that items' answers could have, and how it divides them if there are several.
    answer_forms: dict[str, str] = field(default_factory=dict)
    #: The start of each source's text, which every format in turn asks for.
    openings: dict[object, str] = field(default_factory=dict)

    def error(self, line: int, message: str, *flags: str) -> CorpusStatsError:
        return CorpusStatsError(f"{self.name}, {self.unit} {line}: {message}", flags=flags)

    def reject(self, line: int, reason: str, fix: str = "Correct it", *flags: str) -> None:
        """Stop at a bad row, or list it if the user asked to skip such rows."""
        if not self.skip_bad_rows:
            if self.skip_bad_rows is not None:
                fix += f", or pass {option('skip_bad_rows', True)} to leave it out"
                flags += ("--skip-bad-rows",)
            fault = f"{self.name}, {self.unit} {line}: {reason}"
            error = BadRowError(f"{fault}. {fix}.", flags=flags)
            error.fault = fault
            raise error
        self.skipped.append((line, reason))
        if len(self.skipped) > limits.SKIPPED_ROWS:
            raise self.error(
                line, f"{reason}, and {limits.SKIPPED_ROWS:,} rows were bad before it. {fix}."
            )


Batches = Iterator[Batch]
T = TypeVar("T")


def in_runs(items: Iterable[T], size: Callable[[T], float]) -> Iterator[list[T]]:
    """Neighbouring items, about a block's bytes at a time, so that long texts fit in memory."""
    run, total = list[T](), 0.0
    for item in items:
        run.append(item)
        if (total := total + size(item)) >= source.BLOCK_BYTES:
            yield run
            run, total = [], 0
    if run:
        yield run


def cell_bytes(cells: Collection[str | None]) -> int:
    """About what these take as Python's strings."""
    return 60 * len(cells) + sum(map(len, filter(None, cells)))


def line_numbers(first: int, count: int) -> pl.Series:
    return pl.int_range(first, first + count, eager=True).alias("line")


def column(name: str) -> pl.Expr:
    """The column of exactly this name: `pl.col` would take `*` and `^...$` as patterns."""
    if name == "*" or (name.startswith("^") and name.endswith("$")):
        return pl.col(f"^{pl.escape_regex(name)}$")
    return pl.col(name)


def as_json(values: pl.Expr) -> pl.Expr:
    wrapped = pl.struct(values.alias("v")).struct.json_encode()
    return wrapped.str.strip_prefix('{"v":').str.strip_suffix("}")


def json_objects(batch: Batch, names: list[str]) -> pl.Expr:
    """These columns of each row as a JSON object, with the types that the file gave them."""
    members = []
    plain = {n for n in names if n not in batch.literal and not batch.frame[n].has_nulls()}
    for is_plain, run in groupby(names, plain.__contains__):
        if is_plain:  # One pass over neighbouring texts is much quicker than one for each.
            encoded = pl.struct(map(column, run)).struct.json_encode()
            members.append(encoded.str.strip_prefix("{").str.strip_suffix("}"))
        else:
            members.extend(_member(batch, name) for name in run)
    if not members:
        return pl.lit("{}")
    return pl.lit("{") + pl.concat_str(members, separator=",", ignore_nulls=True) + pl.lit("}")


def _member(batch: Batch, name: str) -> pl.Expr:
    cell = column(name)
    value = as_json(cell)
    if name in batch.literal:
        typed = pl.when(cell == "").then(pl.lit("null")).otherwise(cell)
        literal = batch.literal[name]
        value = typed if literal.all() else pl.when(pl.lit(literal)).then(typed).otherwise(value)
    key = as_json(pl.lit(name)) + pl.lit(":")
    return pl.when(cell.is_not_null()).then(key + value)


def from_typed(frame: pl.DataFrame, first_line: int = 1) -> Batch:
    """A batch from typed columns. A struct's fields become columns with dotted names."""
    cells: dict[str, pl.Series] = {}
    literal: dict[str, pl.Series] = {}

    def add(name: str, values: pl.Series) -> None:
        # A method of a Series would take a name such as ^a.*$ for a pattern.
        values, kind = values.alias("cell"), values.dtype
        if isinstance(kind, pl.BaseExtension):
            add(name, values.ext.storage())
            return
        if isinstance(kind, pl.Struct):
            for inner in values.struct.unnest():
                add(f"{name}.{inner.name}", inner)
            return
        if kind.is_float():
            values = values.set(~values.is_finite().fill_null(True), None)
        if kind.is_nested():
            text = _each(values, lambda cell: pl.when(cell.is_not_null()).then(as_json(cell)))
        elif kind == pl.Binary:
            text = _decoded(values)
        elif kind == pl.Duration:
            text = values.dt.to_string("iso")
        else:
            text = values.cast(pl.String)
        if kind.is_numeric() or kind.is_nested() or kind == pl.Boolean:
            literal[name] = pl.repeat(True, len(values), eager=True)
        elif text.has_nulls():
            literal[name] = text.is_null()
        cells[name] = text.fill_null("")

    for values in frame:
        add(values.name, values)
    return Batch(pl.DataFrame(cells), line_numbers(first_line, frame.height), literal)


def _each(values: pl.Series, function: Callable[[pl.Expr], pl.Expr]) -> pl.Series:
    return values.to_frame("cell").select(function(pl.col("cell"))).to_series()


def _decoded(values: pl.Series) -> pl.Series:
    try:
        return values.cast(pl.String)
    except pl.exceptions.PolarsError:
        return values.bin.encode("base64")


def shown(text: str) -> str:
    """A cell, quoted and cut short for a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")
