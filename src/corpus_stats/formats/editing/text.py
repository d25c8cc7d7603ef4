"""Delimited text and JSON, edited character by character in their own encoding."""

import codecs
import json
import re
from collections.abc import Callable
from typing import Any

from corpus_stats.formats.delimited import SEPARATORS
from corpus_stats.formats.editing import json_spans
from corpus_stats.formats.editing.copy import Copy, NotEditableError, with_cell
from corpus_stats.formats.json_records import parse

Span = tuple[int, int]
_LINE_END = re.compile(r"[ \t]*(?:\r*\n|\r|\Z)")
_JSON_LINE = re.compile(r"[\s\ufeff]*([^\r\n]*[^\s])")


def _decoded(copy: Copy) -> tuple[str, str]:
    """The text, with any byte-order mark, and the encoding that gives the same bytes again."""
    data, encoding = copy.data, copy.how["encoding"]
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if data.startswith(codecs.BOM_LE) else "-be"
    return data.decode(encoding), encoding


def _encoded(text: str, encoding: str) -> bytes:
    try:
        return text.encode(encoding)
    except UnicodeError:
        raise NotEditableError from None


def _line_starts(text: str) -> list[int]:
    """By the number of each line, from 1."""
    ends = re.finditer("\n" if "\n" in text else "\r", text)
    return [0, int(text.startswith("\ufeff")), *(end.end() for end in ends)]


def _rewriter(
    copy: Copy, change: Callable[[str, int, dict[str, Any]], str]
) -> Callable[[str, int], str | None]:
    """From a record's text and place to its new text, or to None if it is dropped."""
    places = {row: n for n, row in enumerate(copy.kept)}
    added = copy.added.to_dicts()

    def new(text: str, row: int) -> str | None:
        if row not in places:
            return None
        return change(text, row, added[places[row]] if added else {})

    return new


def _by_lines(text: str, spans: list[Span], new: Callable[[str, int], str | None]) -> str:
    pieces, done = [], 0
    for row, (start, end) in enumerate(spans):
        pieces += [text[done:start], (record := new(text[start:end], row)) or ""]
        gone = _LINE_END.match(text, end) if record is None else None
        done = gone.end() if gone else end
    return "".join([*pieces, text[done:]])


def delimited(copy: Copy) -> bytes:
    (text, encoding), names = _decoded(copy), copy.batch.frame.columns
    separator, quoted = SEPARATORS.get(s := copy.how["separator"], s), copy.how["quoting"] == "csv"
    mark, starts = re.escape(separator), _line_starts(text)
    field = rf"[^{mark}\r\n]*+"
    field = rf' *"(?:[^"]|"")*+"(?![^{mark}\r\n])|{field}' if quoted else field
    whole = re.compile(rf"(?:{field})(?:{mark}(?:{field}))*")

    def span(line: int) -> Span:
        return next(whole.finditer(text, starts[line])).span()

    def fields(record: str) -> list[str]:
        return re.findall(f"{mark}({field})", separator + record)

    needs_quotes = re.compile(rf'[{mark}"\r\n]').search

    def spelt(cell: str, old: str, by_habit: bool) -> str:
        """Quoted where it must be, or where the file quotes without need."""
        if not quoted and re.search(rf"[{mark}\r\n]", cell):
            raise NotEditableError
        if quoted and ((by_habit and old.lstrip(" ").startswith('"')) or needs_quotes(cell)):
            return '"' + cell.replace('"', '""') + '"'
        return cell

    def change(record: str, row: int, added: dict[str, Any]) -> str:
        if not added and row not in copy.cells:
            return record
        own = fields(record)
        habit = any(f[:1] == '"' and not needs_quotes(f[1:-1]) for f in map(str.lstrip, own))
        moved = [names.index(name) for name in copy.cells.get(row, {})]
        typed = {copy.batch.frame[row, at]: own[at] for at in moved if at < len(own)}
        for name, cell in copy.cells.get(row, {}).items():
            at, old = names.index(name), copy.batch.frame[name][row]
            # In a short row, the last field may belong to the last column.
            at = min(at, len(own) - 1)
            padding = " " * (own[at].startswith(" ") and not (old or "").startswith(" "))
            # A cell that only moves within its row takes its quotation marks along.
            own[at] = typed.get(cell.text) or padding + spelt(cell.text, own[at], habit)
        if added and len(own) != len(names):
            raise NotEditableError
        return separator.join([*own, *(spelt(str(cell), "", False) for cell in added.values())])

    spans = [span(line) for line in copy.batch.lines]
    edited = _by_lines(text, spans, _rewriter(copy, change))
    if copy.added.width:
        if copy.how["header"] == "none":
            raise NotEditableError
        start, end = span(int(copy.how["header"].split()[-1]))
        header = change(text[start:end], -1, {name: name for name in copy.added.columns})
        edited = edited[:start] + header + edited[end:]
    return _encoded(edited, encoding)


def json_records(copy: Copy) -> bytes:
    def change(record: str, row: int, added: dict[str, Any]) -> str:
        if row in copy.cells:
            value = parse(record)
            for name, cell in copy.cells[row].items():
                value = with_cell(value, name, cell.value)
            record = json_spans.patched(record, value)
        if added and not record.startswith("{"):
            raise NotEditableError
        return json_spans.extended(record, added) if added else record

    (text, encoding), new = _decoded(copy), _rewriter(copy, change)
    try:
        if copy.how["format"] == "JSON Lines":
            starts = _line_starts(text)
            found = (next(_JSON_LINE.finditer(text, starts[line])) for line in copy.batch.lines)
            return _encoded(_by_lines(text, [own.span(1) for own in found], new), encoding)
        return _encoded(_in_a_list(text, copy, new), encoding)
    except ValueError:
        raise NotEditableError from None


def _in_a_list(text: str, copy: Copy, new: Callable[[str, int], str | None]) -> str:
    start = len(text) - len(text.lstrip().lstrip("\ufeff").lstrip())
    if under := copy.how.get("rows"):
        members = json_spans.spans(text, start)
        keys = [f"under {json.loads(text[slice(*key)])!r}" for key in members[::2]]
        start = members[2 * keys.index(under) + 1][0]
    if text[start] != "[":
        raise NotEditableError
    spans = json_spans.spans(text, start)
    if len(spans) != len(copy.batch.lines):
        raise NotEditableError
    pieces: list[str] = []
    for row, (begin, end) in enumerate(spans):
        if (record := new(text[begin:end], row)) is not None:
            pieces += [text[spans[row - 1][1] : begin] if pieces else "", record]
    return "".join([text[: spans[0][0]], *pieces, text[spans[-1][1] :]])
