"""CSV, TSV and their kin, quoted or raw, and files with one value a line."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import decoding, fast, header, quoting
from corpus_stats.formats.header import Layout, Row
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batch, Batches, Context, line_numbers

#: Where two fit equally, the first wins: texts and decimals hold commas more often than tabs.
_SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
_SAMPLE_BYTES = 2**18
_BLANK_LINES = re.compile(r"[\r\n]*\n")


@dataclass(frozen=True)
class _Style:
    separator: str
    quoted: bool
    #: Whether a space follows every separator.
    padded: bool = False


def read(source: Source, context: Context) -> Batches:
    def peek(size: int | None = None) -> decoding.Blocks:
        return decoding.blocks(source, Context(context.name, context.dialect), size)

    sample = b"".join(block for _, block in islice(peek(_SAMPLE_BYTES), 2)).decode()
    if not sample:
        return
    context.how["format"] = "delimited text"
    stated = re.match(r'"?sep=(.)"?\r?(?=\n)', sample)  # Excel's own first line.
    sample = sample[stated.end() :] if stated else sample
    separator = _given(context) or (stated[1] if stated else _separator(sample, context))
    style = _style(sample, separator, peek(), context)
    if not (rows := _sample_rows(sample, style)):
        return
    names = {mark: name for name, mark in _SEPARATORS.items()}
    context.how["separator"] = names.get(separator, separator)
    context.how["quoting"] = "csv" if style.quoted else "none"
    layout = header.find_layout(rows, context)
    if stated:
        layout = replace(layout, header_line=max(layout.header_line, 1))
    yield from _batches(decoding.blocks(source, context), style, layout, context)


def _given(context: Context) -> str | None:
    given = context.dialect.separator
    if given is None:
        return None
    separator = {**_SEPARATORS, r"\t": "\t"}.get(given.lower(), given)
    if len(separator) != 1 or separator in '"\r\n':
        raise CorpusStatsError(
            f"{given!r} cannot be a separator. Give one character, or {', '.join(_SEPARATORS)}."
        )
    return separator


def _rows(text: str, line: int, style: _Style) -> Iterator[tuple[int, int, list[str] | None]]:
    """Each row's line, offset and cells; None for cells whose quotation marks do not pair up."""
    position = 0
    while position < len(text):
        if blank := _BLANK_LINES.match(text, position):
            position, line = blank.end(), line + blank[0].count("\n")
            continue
        end = text.index("\n", position) + 1
        row, cells, spanned = text[position:end].rstrip("\r\n"), None, 1
        if not (style.quoted and '"' in row):
            cells = row.split(None if style.separator == " " else style.separator)
            if style.padded:
                cells[1:] = [cell.removeprefix(" ") for cell in cells[1:]]
        elif record := quoting.parse(text, position, style.separator):
            cells, end, spanned = record.cells, record.end, text.count("\n", position, record.end)
            for index in range(1, len(cells) if style.padded else 0):
                if not record.enclosed[index]:
                    cells[index] = cells[index].removeprefix(" ")
        if cells is None or not header.is_blank(cells):
            yield line, position, cells
        position, line = end, line + spanned


def _sample_rows(sample: str, style: _Style) -> list[Row]:
    rows = ((line, cells) for line, _, cells in _rows(sample, 1, style) if cells)
    return list(islice(rows, header.SAMPLE_ROWS))


def _separator(sample: str, context: Context) -> str:
    def fit(style: _Style) -> tuple[bool, float]:
        rows = _sample_rows(sample, style)
        if style.separator == " " and not all(header.is_number(c) for _, r in rows for c in r):
            return False, 0.0
        widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
        # Rows of unequal length still count in part: some layouts are ragged.
        share = (max(widths.values(), default=0) + widths.total()) / max(2 * len(rows), 1)
        return header.named_row(rows, context) is not None, share if share >= 0.5 else 0.0

    def best_fit(separator: str) -> tuple[bool, float]:
        return max(fit(_Style(separator, True)), fit(_Style(separator, False)))

    return max(_SEPARATORS.values(), key=best_fit)


def _style(sample: str, separator: str, blocks: decoding.Blocks, context: Context) -> _Style:
    rows = _sample_rows(sample, _Style(separator, True))
    raw_rows = _sample_rows(sample, _Style(separator, False))
    if context.dialect.quoting or not raw_rows:
        quoted = context.dialect.quoting != "none"
    else:
        trial = Context(context.name, context.dialect, expected=context.expected)
        regular = separator == "\t" and len({len(cells) for _, cells in raw_rows}) == 1
        layout = header.find_layout(raw_rows if regular or not rows else rows, trial)
        quoted = quoting.is_quoted(blocks, separator, layout.widths, context)
    plain = [cells for _, cells in raw_rows if not any('"' in cell for cell in cells)]
    after = [cell for cells in plain if len(cells) == len(plain[-1]) for cell in cells[1:] if cell]
    return _Style(separator, quoted, bool(after) and all(cell[0] == " " for cell in after))


def _batches(blocks: decoding.Blocks, style: _Style, layout: Layout, context: Context) -> Batches:
    waiting: tuple[int, bytes] | None = None
    for line, block, batch in fast.attempts(partial(_fast, style, layout), blocks):
        if waiting:
            line, block, batch = waiting[0], waiting[1] + block, None
        if batch is None:
            batch, waiting = _careful(line, block, style, layout, context, final=False)
        yield batch
    if waiting:
        yield _careful(*waiting, style, layout, context, final=True)[0]


def _fast(style: _Style, layout: Layout, line: int, block: bytes) -> Batch | None:
    """Polars' reading of a block in which every line is exactly one regular row."""
    if style.padded or style.separator not in "\t,;|" or min(layout.widths) < 2:
        return None
    if line <= layout.header_line:
        skipped = layout.header_line - line + 1
        *above, block = block.split(b"\n", skipped)
        if any(row.count(b'"') % 2 for row in above):
            return None
        line += skipped
    mark = f"\\x{ord(style.separator):02x}"
    field = rf"[^{mark}\r\n]*"
    if style.quoted:
        field = rf'(?:[^{mark}"\r\n]*|"(?:[^"\r\n]|"")*")'
    row = rf"{field}(?:{mark}{field}){{{len(layout.names) - 1}}}"
    if not block or fast.matching_lines(block, row) is None:
        return None
    frame = pl.read_csv(
        block,
        has_header=False,
        separator=style.separator,
        quote_char='"' if style.quoted else None,
        schema=dict.fromkeys(layout.names, pl.String),
    ).fill_null("")
    filled = frame.select(pl.any_horizontal(pl.all().str.contains(r"[^\s\x1c-\x1f]"))).to_series()
    return Batch(frame.filter(filled), line_numbers(line, frame.height).filter(filled))


def _careful(
    first: int, block: bytes, style: _Style, layout: Layout, context: Context, final: bool
) -> tuple[Batch, tuple[int, bytes] | None]:
    """A block's rows, and the start of a quoted row that goes on in the next block."""
    text, waiting, lines = block.decode(), None, []
    rows: list[list[str] | list[str | None]] = []
    for line, position, cells in _rows(text, first, style):
        if cells is None and not final and quoting.runs_on(text, position, style.separator):
            waiting = line, text[position:].encode()
            break
        if line <= layout.header_line:
            continue
        if cells is None:
            context.reject(
                line,
                "a quotation mark opens a field but does not close it",
                "Correct it, or pass --quoting none if such marks are text",
                "--quoting",
            )
        elif len(cells) not in layout.widths:
            widths = " or ".join(map(str, sorted(layout.widths)))
            context.reject(
                line,
                f"it has {len(cells)} field{'s' * (len(cells) > 1)}, not {widths}",
                f"Correct it or check --separator (read as {context.how['separator']})",
                "--separator",
            )
        else:
            rows.append(cells if len(cells) == len(layout.names) else layout.fitted(cells))
            lines.append(line)
    frame = pl.DataFrame(rows, dict.fromkeys(layout.names, pl.String), orient="row")
    return Batch(frame, pl.Series("line", lines, pl.Int64)), waiting
