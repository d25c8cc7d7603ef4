"""Quotation marks in delimited text: reading them, and telling whether they enclose fields."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass

from corpus_stats.errors import option
from corpus_stats.formats import limits
from corpus_stats.formats.decoding import Blocks
from corpus_stats.formats.stream import Context

#: This many rows with quotation marks settle how a file uses them.
_ENOUGH_ROWS = 500
# The setting is the whole process's, so it is never lowered. Its default is under a long text.
csv.field_size_limit(max(csv.field_size_limit(), limits.FIELD_CHARACTERS))


@dataclass(frozen=True)
class Style:
    separator: str
    quoted: bool = True
    #: Whether a space follows every separator.
    padded: bool = False


def records(
    line: int, block: bytes, later: Blocks, style: Style, widths: frozenset[int] | None = None
) -> Iterator[tuple[int, list[str], list[str] | None]]:
    """Each record's first line number, lines and cells. A line with no quoting gives no cells.

    An open quotation mark draws on the `later` blocks. Where marks do not pair up, or give none of
    the `widths`, the cells are None and the next line starts a record.
    """
    ahead, spaced = deque(io.BytesIO(block)), re.compile(rf"(^|{re.escape(style.separator)}) +$")

    def drawn(lines: list[str]) -> Iterator[str]:
        while True:
            yield lines[-1]
            if not ahead:
                ahead.extend(io.BytesIO(next(later, (0, b""))[1]))
            if not ahead:
                return
            lines.append(ahead.popleft().decode())

    while ahead:
        lines = [ahead.popleft().decode()]
        cells: list[str] | None = []
        if style.quoted and '"' in lines[0]:
            # People type a space before an opening mark, even in a file that is not padded.
            outside = lines[0].split('"')[:-1:2] if ' "' in lines[0] else ()
            padded = style.padded or any(map(spaced.search, outside))
            reader = csv.reader(
                drawn(lines), delimiter=style.separator, skipinitialspace=padded, strict=True
            )
            try:
                cells = next(reader)
            except csv.Error:
                cells = None
            if cells is None or (widths and len(cells) not in widths):
                ahead.extendleft(text.encode() for text in lines[:0:-1])
                lines, cells = lines[:1], None
        yield line, lines, cells
        line += len(lines)


def is_quoted(blocks: Blocks, separator: str, widths: frozenset[int], context: Context) -> bool:
    """Whether marks enclose fields, judged by the reading under which rows keep their width."""
    seen: Counter[str] = Counter()
    first: dict[str, int] = {}
    for line, kind in _evidence(blocks, separator, widths):
        seen[kind] += 1
        first.setdefault(kind, line)
        if seen.total() >= _ENOUGH_ROWS:
            break
    if first.get("every text") == 1:
        return True
    quoted = (
        _between_tabs(seen, first, context)
        if separator == "\t"
        else _otherwise(seen, first, context)
    )
    if start := first.get("swallows"):
        said = f"a quotation mark on line {start} closes on a later line that is a whole row too"
        if quoted:
            context.warnings.append(
                f"{said}. They are read as one; if not so, pass --quoting none."
            )
        elif not seen["malformed"]:
            context.notes.append(f"{said}. Each is its own row; if not so, pass --quoting csv.")
    return quoted


def _for_quoting(seen: Counter[str]) -> int:
    return seen["needed"] + seen["escaped"] + seen["every text"]


def _between_tabs(seen: Counter[str], first: dict[str, int], context: Context) -> bool:
    """Most TSV is raw, so quoting has to be shown."""
    against = seen["malformed"] + seen["swallows"]
    if seen["needed"] or against:
        return seen["needed"] > 0 and _for_quoting(seen) > against
    if _for_quoting(seen) or seen["bare"]:
        return _for_quoting(seen) > seen["bare"]
    # Excel encloses every text that has a comma, even between tabs.
    quoted = seen["comma"] > 0 and not seen["needless"] and not seen["bare comma"]
    if line := first.get("needless") or first.get("comma"):
        done, other = ("removed", "none") if quoted else ("kept as text", "csv")
        context.warnings.append(
            f"the quotation marks around a field on line {line} are {done}. "
            f"If that is wrong, pass --quoting {other}."
        )
    return quoted


def _otherwise(seen: Counter[str], first: dict[str, int], context: Context) -> bool:
    """Most CSV is quoted, so it is raw only if no row needs quoting and some cannot have it."""
    if seen["swallows"] and not seen["malformed"] and not _for_quoting(seen):
        raise context.error(
            first["swallows"],
            "a quotation mark opens here and closes on a later line, but each line is also a "
            f"whole row. Pass {option('quoting', 'none')} if they are separate rows, or "
            f"{option('quoting', 'csv')} if not.",
            "--quoting",
        )
    if seen["needed"] or _for_quoting(seen) >= seen["malformed"]:
        return True
    context.warnings.append(
        f"the quotation marks on line {first['malformed']} do not enclose a field, so all such "
        "marks are kept as text. If that is wrong, pass --quoting csv."
    )
    return False


def _evidence(blocks: Blocks, separator: str, widths: frozenset[int]) -> Iterator[tuple[int, str]]:
    def whole(line: str) -> bool:
        return line.count(separator) + 1 in widths

    for first, block in blocks:
        if b'"' not in block:
            continue
        if separator == "\t" and re.search(rb'(?m)(?:^|\t)[^"\t\n,]*,', block):
            yield first, "bare comma"
        for line, lines, cells in records(first, block, blocks, Style(separator), widths):
            if cells is None and whole(lines[0]):
                yield line, "malformed"
            elif cells and not (whole(lines[0]) and whole(lines[-1])):
                yield line, "needed"
            elif cells:
                yield line, "swallows" if lines[1:] else _kind(cells, lines[0].split(separator))


def _kind(cells: list[str], raw: list[str]) -> str:
    """What a row that fits under both readings says about the program that wrote it."""
    inside, outside = list[str](), list[str]()
    for cell, typed in zip(cells, raw, strict=False):
        (inside if typed.lstrip(" ").startswith('"') else outside).append(cell)
    if any('"' in cell for cell in outside):
        return "bare"
    if any(not cell or '"' in cell or "\r" in cell for cell in inside):
        return "escaped"
    if all(re.fullmatch(r"[-+.\deE]*|NA", cell) for cell in outside) and (
        not outside or any(" " not in cell for cell in inside)
    ):
        return "every text"
    return "comma" if all("," in cell for cell in inside) else "needless"
