"""A model's outputs, and how cells of text become its scores and probabilities."""

from dataclasses import dataclass, field, replace

import polars as pl

from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table, numbers

#: "[0.2, 0.8]", but not an answer such as "[invalid]".
_LIST = r"""^\[[\s\["']*(?:[-+.\d\]]|(?i:nan|null|inf)\b)"""


@dataclass(frozen=True)
class Outputs:
    """A model's outputs, a row for each row of its file. Labels are still as typed."""

    predicted: pl.Series | None = None
    #: A column for each class, named as in the file or 0, 1, 2. Each row sums to 1, or is null.
    probabilities: pl.DataFrame | None = None
    scores: pl.Series | None = None
    #: Where the classes are the options of a prompt: their texts, if all rows have the same.
    options: list[str] = field(default_factory=list)
    #: The option that the file itself calls right, as a number from 0.
    targets: pl.Series | None = None
    #: The right answer as the text that a log gives.
    gold: pl.Series | None = None
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def numeric_frame(cells: pl.DataFrame) -> pl.DataFrame:
    return pl.DataFrame({c.name: pl.select(numbers(pl.lit(c))).to_series() for c in cells})


def are_numbers(cells: pl.Series) -> bool:
    return (
        numeric_frame(cells.to_frame()).to_series().count() * 2
        > (cells.str.strip_chars() != "").sum()
    )


def has_fractions(cells: pl.Series) -> bool:
    values = numeric_frame(cells.to_frame()).to_series()
    return (values % 1 != 0).sum() * 10 > values.count()


def is_list(cells: pl.Series) -> bool:
    return cells.str.contains(_LIST).sum() * 2 > (cells != "").sum()


def as_numbers(cells: pl.Series, table: Table) -> pl.Series:
    values = numeric_frame(cells.to_frame()).to_series()
    if len(bad := (values.is_null() & (cells.str.strip_chars() != "")).arg_true()):
        raise table.error(bad[0], f"{shown(cells[bad[0]])} is not a finite number. Correct it.")
    return values


def unpacked(cells: pl.Series, table: Table) -> pl.DataFrame:
    """A column of lists, as JSON or NumPy writes them, as a column for each place."""
    items = cells.str.extract_all(r"""[^\[\],\s"']+""")
    lengths = items.list.len()
    width = lengths.filter(lengths > 0).first()
    if not isinstance(width, int) or width < 2:
        raise table.error(0, "a list needs a number for each label. Give labels or scores bare.")
    if len(bad := ((lengths != width) & (lengths > 0)).arg_true()):
        raise table.error(bad[0], f"the list has {lengths[bad[0]]} numbers, not {width}.")
    return pl.DataFrame(
        {str(n): items.list.get(n, null_on_oob=True).fill_null("") for n in range(width)}
    )


def sums_to_one(values: pl.DataFrame) -> bool:
    values = values.drop_nulls()
    near = ((values.sum_horizontal() - 1).abs() <= 0.01 * values.width).all()
    return near and bool((values.min_horizontal() >= 0).all())


def with_probabilities(result: Outputs, cells: pl.DataFrame, table: Table) -> Outputs:
    values = pl.DataFrame([as_numbers(column, table) for column in cells])
    filled = pl.DataFrame([column.is_not_null() for column in values]).sum_horizontal()
    if len(bad := ((filled > 0) & (filled < values.width)).arg_true()):
        raise table.error(
            bad[0], f"it has {filled[bad[0]]} numbers, not {values.width}. Correct it."
        )
    if not filled.sum():
        return result
    if sums_to_one(values):
        return replace(result, probabilities=values)
    if sums_to_one(values / 100):
        return replace(result, probabilities=values / 100)
    if (values.min_horizontal() >= 0).all() and (values.max_horizontal() <= 1).all():
        row = (values.sum_horizontal() - 1).abs().arg_max() or 0
        result.warnings.append(
            f"The numbers on {table.unit} {table.lines[row]} look like probabilities, but do not "
            "sum to 1. Each row is scaled so that it does."
        )
    else:
        result.notes.append("The numbers are taken as logits, and turned into probabilities.")
        top = values.max_horizontal()
        values = pl.DataFrame([(column - top).exp() for column in values])
    total = values.sum_horizontal()
    return replace(
        result, probabilities=pl.DataFrame([column / total for column in values]).fill_nan(None)
    )
