"""CSV, TSV and their kin, quoted or raw, and files with one value a line."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice

import polars as pl

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.formats import decoding, fast, header, quoting
from corpus_stats.formats.header import Layout, Row
from corpus_stats.formats.quoting import Style
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batch, Batches, Context, cell_bytes, in_runs, line_numbers

#: Where two fit equally, the first wins: texts and decimals hold commas more often than tabs.
SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
_SAMPLE_BYTES = 2**18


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
    if not (rows := list(_sample_rows(sample, style))):
        return
    names = {mark: name for name, mark in SEPARATORS.items()}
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
    separator = {**SEPARATORS, r"\t": "\t"}.get(given.lower(), given)
    if len(separator) != 1 or separator in '"\r\n':
        raise CorpusStatsError(
            f"{given!r} cannot be a separator. Give one character, or {', '.join(SEPARATORS)}."
        )
    return separator


def _rows(
    first: int, block: bytes, later: decoding.Blocks, style: Style
) -> Iterator[tuple[int, list[str] | None]]:
    """Each row's line and cells; None for cells whose quotation marks do not pair up."""
    for line, lines, cells in quoting.records(first, block, later, style):
        if cells == []:
            text = lines[0].rstrip("\r\n")
            cells = text.split(None if style.separator == " " else style.separator)
            if style.padded:
                cells[1:] = [cell.removeprefix(" ") for cell in cells[1:]]
        if cells is None or not header.is_blank(cells):
            yield line, cells


def _sample_rows(sample: str, style: Style) -> Iterator[Row]:
    rows = ((line, cells) for line, cells in _rows(1, sample.encode(), iter(()), style) if cells)
    return islice(rows, header.SAMPLE_ROWS)


def _separator(sample: str, context: Context) -> str:
    def fit(style: Style) -> tuple[bool, bool, float]:
        rows = []
        for row in _sample_rows(sample, style):
            if style.separator == " " and not all(map(header.is_number, row[1])):
                return False, False, 0.0
            rows.append(row)
        widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
        usual = max(widths.values(), default=0)
        # Rows of unequal length still count in part: some layouts are ragged.
        share = (usual + widths.total()) / max(2 * len(rows), 1)
        later = [cell for _, cells in rows for cell in cells[1:]]
        is_prose = usual < 0.75 * len(rows) and sum(c[:1] == " " for c in later) > 0.8 * len(later)
        # A mark that stands inside quoted fields, as in "a | b",c, cuts them in two.
        cut = sum(any(c[:1] == '"' and c.count('"') % 2 for c in cells) for _, cells in rows)
        fits = share >= 0.5 and (style.separator == "\t" or not is_prose)
        is_whole = style.separator == "\t" or style.quoted or cut * 2 <= len(rows)
        return header.named_row(rows, context) is not None, fits and is_whole, share * fits

    def best_fit(separator: str) -> tuple[bool, bool, float]:
        return max(fit(Style(separator, True)), fit(Style(separator, False)))

    # The marks that the sample lacks all fit alike, so the first stands for them.
    lacking = [mark for mark in SEPARATORS.values() if mark not in sample and mark != " "]
    return max((mark for mark in SEPARATORS.values() if mark not in lacking[1:]), key=best_fit)


def _style(sample: str, separator: str, blocks: decoding.Blocks, context: Context) -> Style:
    rows, raw_rows = (list(_sample_rows(sample, Style(separator, on))) for on in (True, False))
    if context.dialect.quoting or not raw_rows:
        quoted = context.dialect.quoting != "none"
    else:
        trial = Context(context.name, context.dialect, expected=context.expected)
        regular = separator == "\t" and len({len(cells) for _, cells in raw_rows}) == 1
        layout = header.find_layout(raw_rows if regular or not rows else rows, trial)
        quoted = quoting.is_quoted(blocks, separator, layout.widths, context)
    plain = [cells for _, cells in raw_rows if not any('"' in cell for cell in cells)]
    after = [cell for cells in plain if len(cells) == len(plain[-1]) for cell in cells[1:] if cell]
    return Style(separator, quoted, bool(after) and all(cell[0] == " " for cell in after))


def _batches(blocks: decoding.Blocks, style: Style, layout: Layout, context: Context) -> Batches:
    # Left to the garbage collector after an error, its threads could be joined from one of them.
    with closing(fast.attempts(partial(_fast, style, layout), blocks)) as attempts:
        later = (attempt[:2] for attempt in attempts)
        for line, block, batch in attempts:
            if batch is None:
                yield from _careful(_rows(line, block, later, style), layout, context)
            else:
                yield batch


def _fast(style: Style, layout: Layout, line: int, block: bytes) -> Batch | None:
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
    rows: Iterator[tuple[int, list[str] | None]], layout: Layout, context: Context
) -> Batches:
    def whole_rows() -> Iterator[tuple[int, Sequence[str | None]]]:
        for line, cells in rows:
            if line <= layout.header_line:
                continue
            if cells is None:
                context.reject(
                    line,
                    "a quotation mark opens a field but does not close it",
                    f"Correct it, or pass {option('quoting', 'none')} if such marks are text",
                    "--quoting",
                )
            elif len(cells) not in layout.widths:
                widths = " or ".join(map(str, sorted(layout.widths)))
                context.reject(
                    line,
                    f"it has {len(cells)} {'field' if len(cells) == 1 else 'fields'}, not {widths}",
                    f"Correct it or check {option('separator')} (read as "
                    f"{context.how['separator']})",
                    "--separator",
                )
            else:
                yield line, cells if len(cells) == len(layout.names) else layout.fitted(cells)

    for run in in_runs(whole_rows(), lambda row: cell_bytes(row[1])):
        lines, cells = zip(*run, strict=True)
        frame = pl.DataFrame(cells, dict.fromkeys(layout.names, pl.String), orient="row")
        yield Batch(frame, pl.Series("line", lines, pl.Int64))
