"""Excel workbooks: the sheet that holds the table, every cell as text."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats import columns, header, limits
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batch, Batches, Context, line_numbers

if TYPE_CHECKING:
    from fastexcel import ExcelReader

_ERROR = "#ERROR!"


def recognises(source: Source, context: Context) -> bool:
    return source.head().startswith(b"PK\x03\x04") and "xl/workbook.xml" in source.members()


def read(source: Source, context: Context) -> Batches:
    import fastexcel

    context.unit, context.how["format"] = "row", "xlsx"
    data = source.whole()
    data = data.read_bytes() if isinstance(data, Path) else data
    try:
        _check_size(data, context)
        grid = _chosen_sheet(fastexcel.read_excel(data), context)
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error) as error:
        reason = str(error).splitlines()[0]
        raise CorpusStatsError(f"{source} is damaged ({reason}). Save it again.") from None
    if grid is None:
        return
    layout = header.find_layout(_top(grid), context, ragged=False)
    if len(
        failed := grid.lines.filter(
            pl.DataFrame([c == _ERROR for c in grid.frame]).max_horizontal()
        )
    ):
        context.warnings.append(
            f"a cell holds a spreadsheet error on {len(failed):,} of the rows, "
            f"first on row {failed[0]}."
        )
    below = grid.lines > layout.header_line
    frame = grid.frame.filter(below)
    names = [*layout.names, *map(header.unnamed, range(len(layout.names) + 1, frame.width + 1))]
    yield Batch(pl.DataFrame(dict(zip(names, frame, strict=False))), grid.lines.filter(below))


def _check_size(data: bytes, context: Context) -> None:
    """One stray cell in a far corner would make the library allocate every cell up to it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+", name):
                continue
            xml = archive.read(name)
            letters = set(re.findall(rb'\br="([A-Z]+)', xml))
            width = max(map(_column_number, letters), default=0)
            height = max(map(int, re.findall(rb'\br="[A-Z]+(\d{1,9})', xml)), default=0)
            if width * height > limits.SHEET_CELLS:
                raise CorpusStatsError(
                    f"{context.name} has a sheet of {height:,} rows by {width:,} columns, and the "
                    f"limit is {limits.SHEET_CELLS:,} cells. Delete the unused rows and columns."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * int(26**place) for place, letter in enumerate(reversed(letters)))


def _cells(book: "ExcelReader", name: str) -> Iterator[pl.Series]:
    """Each column as a CSV export would have it, error values and every digit included."""
    texts, errors = book.load_sheet(
        name, header_row=None, skip_rows=0, dtypes="string"
    ).to_arrow_with_errors()
    values = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="float").to_polars()
    failed: dict[int, list[int]] = {}
    for error in errors.errors if errors else ():
        failed.setdefault(error.offset_position[1], []).append(error.offset_position[0])
    for index, (text, value) in enumerate(zip(pl.DataFrame(texts), values, strict=True)):
        rounded = (text.cast(pl.Float64, strict=False) != value).fill_null(False)
        text = value.cast(pl.String).zip_with(rounded, text).alias(text.name).fill_null("")
        yield text.scatter(failed[index], _ERROR) if index in failed else text


def _grid(book: "ExcelReader", name: str) -> Batch | None:
    frame = pl.DataFrame(list(_cells(book, name)))
    frame = frame.select(cells for cells in frame if (cells.str.strip_chars() != "").any())
    if frame.is_empty():
        return None
    filled = frame.select(pl.any_horizontal(pl.all().str.strip_chars() != "")).to_series()
    return Batch(frame.filter(filled), line_numbers(1, frame.height).filter(filled))


def _top(grid: Batch) -> list[header.Row]:
    rows = zip(grid.lines, map(list, grid.frame.iter_rows()), strict=True)
    return list(islice(rows, header.SAMPLE_ROWS))


def _chosen_sheet(book: "ExcelReader", context: Context) -> Batch | None:
    names = book.sheet_names
    if (given := context.dialect.sheet) is not None:
        try:
            names = [columns.chosen(names, given, "--sheet", context.name)]
        except CorpusStatsError:
            raise CorpusStatsError(
                f"{context.name} has no sheet {given!r}. Its sheets are {listing(names)}."
            ) from None
    grids = {name: grid for name in names if (grid := _grid(book, name))}
    if not grids:
        return None
    tables = [n for n, grid in grids.items() if header.named_row(_top(grid), context) is not None]
    tables = tables or [n for n, grid in grids.items() if grid.frame.width > 1] or list(grids)
    if len(tables) > 1:
        raise CorpusStatsError(
            f"{context.name} has a table on each of the sheets {listing(tables)}. Choose one with "
            f"{option('sheet')}.",
            flags=["--sheet"],
        )
    context.how["sheet"] = tables[0]
    return grids[tables[0]]
