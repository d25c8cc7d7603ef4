"""Tables to files, in the format that the file's suffix names."""

import gzip
import io
import json
from collections.abc import Callable
from pathlib import Path

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import records
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batch
from corpus_stats.messages import log
from corpus_stats.workspace.files import replacing

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_576, 16_384, 32_767
#: A spreadsheet runs a cell that starts like this, unless it is a number or a lone sign.
_FORMULA = r"^\s*[=+@-]\s*\S"


def suffix_of(path: Path) -> str:
    """The suffix that names a file's format. Text formats may add `.gz`."""
    packed = path.suffix.lower() == ".gz"
    suffix = (Path(path.stem) if packed else path).suffix.lower()
    if suffix not in _WRITERS or (packed and suffix in (".parquet", ".xlsx")):
        raise CorpusStatsError(
            f"Cannot tell which format to write from the name {path.name!r}. "
            f"End it in {', '.join(_WRITERS)}; the text formats may add .gz."
        )
    return suffix


def write_table(frame: pl.DataFrame, path: Path) -> None:
    """Write a whole file or none."""
    _WRITERS[suffix_of(path)](frame, data := io.BytesIO())
    write_bytes(data.getvalue(), path)
    warn_of_formulas(frame, path)


def write_records(batch: Batch, path: Path, header: bool = True) -> None:
    """As `write_table`. In a format of text, each number stays as it was typed."""
    suffix = suffix_of(path)
    if suffix in (".json", ".jsonl"):
        lines = records.as_json(batch)
        text = "\n".join(lines) if suffix == ".jsonl" else f"[{','.join(lines)}]"
        write_bytes(f"{text}\n".encode(), path)
    elif suffix in (".csv", ".tsv"):
        frame = pl.DataFrame({c.name: c.alias("cell").replace("", None) for c in batch.frame})
        if header:
            write_table(frame, path)
        else:
            text = frame.write_csv(include_header=False, separator=",\t"[suffix == ".tsv"])
            write_bytes(text.encode(), path)
            warn_of_formulas(frame, path)
    else:
        write_table(records.typed(batch), path)


def write_bytes(data: bytes, path: Path) -> None:
    with replacing(path) as draft:
        # No name and no date in the header, so the same rows give the same bytes.
        draft.write_bytes(gzip.compress(data, 6, mtime=0) if path.suffix.lower() == ".gz" else data)


def warn_of_formulas(frame: pl.DataFrame, path: Path) -> None:
    if Source(path).suffix in (".csv", ".tsv") and (count := _formulas(frame)):
        log.warning(
            "In %s, a spreadsheet could run %s of the cells as a formula, since they start with "
            "=, +, - or @. The text is kept exact; to open it safely, write .xlsx instead.",
            path.name,
            f"{count:,}",
        )


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    """Lists and structs as JSON text, for formats whose cells hold one value."""

    def text(cells: pl.Series) -> pl.Series:
        values = [
            None if v is None else json.dumps(v, ensure_ascii=False, default=str)
            for v in cells.to_list()
        ]
        return pl.Series(cells.name, values, pl.String)

    return pl.DataFrame([text(cells) if cells.dtype.is_nested() else cells for cells in frame])


def _texts(frame: pl.DataFrame) -> list[pl.Series]:
    """The columns of text, without their names: Polars takes `*` or `^a.*$` for a pattern."""
    kinds = (pl.String, pl.Categorical, pl.Enum)
    return [cells.alias("text").cast(pl.String) for cells in frame if cells.dtype in kinds]


def _formulas(frame: pl.DataFrame) -> int:
    return sum(
        int((cells.str.contains(_FORMULA) & cells.cast(pl.Float64, strict=False).is_null()).sum())
        for cells in [pl.Series(frame.columns, dtype=pl.String), *_texts(frame)]
    )


def _tsv(frame: pl.DataFrame, file: io.BytesIO) -> None:
    frame = _flat(frame)
    # With a line break or tab inside a text, only quoting every text shows that it is not raw TSV.
    breaks = any(cells.str.contains(r"[\t\r\n]").any() for cells in _texts(frame))
    frame.write_csv(file, separator="\t", quote_style="non_numeric" if breaks else "necessary")


def _xlsx(frame: pl.DataFrame, file: io.BytesIO) -> None:
    from xlsxwriter import Workbook

    frame = _flat(frame)
    if (
        frame.height >= _SHEET_ROWS
        or frame.width > _SHEET_COLUMNS
        or any((cells.str.len_chars() > _CELL_CHARACTERS).any() for cells in _texts(frame))
    ):
        raise CorpusStatsError(
            f"A sheet holds {_SHEET_ROWS - 1:,} rows and {_CELL_CHARACTERS:,} characters a cell, "
            "and this table has more. Write .jsonl, .csv or .parquet instead."
        )
    with Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for column, cells in enumerate(frame):
            sheet.write_string(0, column, cells.name, book.add_format({"bold": True}))
            sheet.set_column(column, column, 40 if cells.dtype == pl.String else 14)
            for row, value in enumerate(cells, 1):
                if isinstance(value, bool):
                    sheet.write_boolean(row, column, value)
                elif isinstance(value, int | float) and abs(value) < 1e15:
                    sheet.write_number(row, column, value)
                elif value is not None:
                    sheet.write_string(row, column, str(value))


_WRITERS: dict[str, Callable[[pl.DataFrame, io.BytesIO], object]] = {
    ".jsonl": lambda frame, file: frame.write_ndjson(file),
    ".json": lambda frame, file: frame.write_json(file),
    ".csv": lambda frame, file: _flat(frame).write_csv(file),
    ".tsv": _tsv,
    ".parquet": lambda frame, file: frame.write_parquet(file),
    ".xlsx": _xlsx,
}
