"""Quotation marks in delimited text: reading them, and telling whether they enclose fields."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain

from corpus_stats.formats import limits
from corpus_stats.formats.stream import Context

#: This many rows with quotation marks settle how a file uses them.
_ENOUGH_ROWS = 500


@dataclass(frozen=True)
class Record:
    cells: list[str]
    #: For each cell, whether quotation marks enclosed it.
    enclosed: list[bool]
    end: int


@cache
def _field(separator: str) -> re.Pattern[str]:
    mark = re.escape(separator)
    return re.compile(rf'(?: *"((?:[^"]++|"")*+)" *|(?! *")([^{mark}\n]*))({mark}|\r*\n)')


def parse(text: str, start: int, separator: str) -> Record | None:
    """The quoted record at `start`, or None if a mark is left open or closes in mid-field."""
    cells, enclosed, pattern = [], [], _field(separator)
    while match := pattern.match(text, start):
        inside, plain, ending = match.groups()
        last, start = ending != separator, match.end()
        enclosed.append(plain is None)
        if plain is None:
            cells.append(inside.replace('""', '"'))
        else:
            cells.append(plain.rstrip("\r") if last else plain)
        if last:
            return Record(cells, enclosed, start)
    return None


def runs_on(text: str, start: int, separator: str) -> bool:
    """Whether the record at `start` ends inside quotation marks that a later block may close."""
    pattern, position = _field(separator), start
    while (match := pattern.match(text, position)) and match[3] == separator:
        position = match.end()
    near = len(text) - position <= 2 * limits.TEXT_CHARACTERS
    return near and bool(re.compile(r' *"(?:[^"]++|"")*+\Z').match(text, position))


def is_quoted(
    blocks: Iterable[tuple[int, bytes]], separator: str, widths: frozenset[int], context: Context
) -> bool:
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
            "whole row. Pass --quoting none if they are separate rows, or --quoting csv if not.",
            "--quoting",
        )
    if seen["needed"] or _for_quoting(seen) >= seen["malformed"]:
        return True
    context.warnings.append(
        f"the quotation marks on line {first['malformed']} do not enclose a field, so all such "
        "marks are kept as text. If that is wrong, pass --quoting csv."
    )
    return False


def _evidence(
    blocks: Iterable[tuple[int, bytes]], separator: str, widths: frozenset[int]
) -> Iterator[tuple[int, str]]:
    def whole(line: str) -> bool:
        return line.count(separator) + 1 in widths

    waiting, line = "", 0
    for first, block in chain(blocks, [(0, b"")]):
        if not waiting and b'"' not in block:
            continue
        line = line if waiting else first
        text, waiting, position, counted = waiting + block.decode(), "", 0, 0
        if separator == "\t" and re.search(r'(?m)(?:^|\t)[^"\t\n,]*,', text):
            yield line, "bare comma"
        while (mark := text.find('"', position)) >= 0:
            start, position = text.rfind("\n", 0, mark) + 1, text.index("\n", mark) + 1
            line, counted = line + text.count("\n", counted, start), start
            fits_raw, record = whole(text[start:position]), parse(text, start, separator)
            if record is None and block and runs_on(text, start, separator):
                waiting = text[start:]
                break
            if record is None or len(record.cells) not in widths:
                if fits_raw:
                    yield line, "malformed"
            elif record.end == position:
                yield line, _kind(record) if fits_raw else "needed"
            elif fits_raw and whole(text[text.rfind("\n", 0, record.end - 1) : record.end]):
                position = record.end
                yield line, "swallows"
            else:
                position = record.end
                yield line, "needed"


def _kind(record: Record) -> str:
    """What a row that fits under both readings says about the program that wrote it."""
    cells = list(zip(record.cells, record.enclosed, strict=True))
    inside = [cell for cell, enclosed in cells if enclosed]
    outside = [cell for cell, enclosed in cells if not enclosed]
    if any('"' in cell for cell in outside):
        return "bare"
    if any(not cell or '"' in cell or "\r" in cell for cell in inside):
        return "escaped"
    if all(re.fullmatch(r"[-+.\deE]*|NA", cell) for cell in outside) and (
        not outside or any(" " not in cell for cell in inside)
    ):
        return "every text"
    return "comma" if all("," in cell for cell in inside) else "needless"
