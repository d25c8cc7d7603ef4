"""JSON Lines and JSON arrays. Nested objects become columns with dotted names."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import decoding, fast, json_fast, limits
from corpus_stats.formats.columns import text_columns
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batch, Batches, Context, cell_bytes, in_runs

_TOO_DEEP = f"the JSON is nested more than {limits.JSON_DEPTH} levels deep"
_SPACE = re.compile(r"[ \t\r\n]*")
_OPTION_MAPS = ("targets", "target_scores", "options", "choices")
Values = Iterable[tuple[int, Any]]


class _Literal(str):
    """JSON text that is not a string. Numbers stay as typed, so that an id 1.10 is not 1.1."""


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"the key {max(record, key=keys.count)!r} is repeated")
    return record


_DECODER = json.JSONDecoder(
    object_pairs_hook=_unique,
    parse_int=_Literal,
    parse_float=_Literal,
    parse_constant=lambda _: None,  # Python writes NaN for a missing value.
)
#: JSON text as a value whose numbers are strings, spelt as they were typed.
parse = _DECODER.decode


def recognises(source: Source, context: Context) -> bool:
    text = decoding.opening(source, context).lstrip()
    if source.suffix in (".json", ".jsonl", ".ndjson"):
        return bool(re.search(r"(?m)^\s*[\[{]", text))
    # A table's first cell may start with a bracket too, as in "[1] A note".
    return bool(re.match(r'\{\s*"[^"\n]*"\s*:|\[[\s\[]*(\{\s*"|("[^"\n]*"|[-+.\deE]+)\s*,)', text))


def read(source: Source, context: Context) -> Batches:
    blocks = decoding.blocks(source, context)
    start = list(islice(blocks, 2))
    if _is_document([block for _, block in start]):
        context.how["format"] = "JSON"
        text = b"".join(block for _, block in chain(start, blocks)).decode()
        yield from from_records(_as_objects(_document(text, context), context), context)
        return
    context.how["format"] = "JSON Lines"
    for line, block, plain in fast.attempts(json_fast.read, chain(start, blocks)):
        if plain and context.how.setdefault("records", "objects") == "objects":
            yield plain
        else:
            yield from from_records(_as_objects(_lines(line, block, context), context), context)


def _is_document(blocks: list[bytes]) -> bool:
    """Whether this is one value, or values spread over lines, as opposed to a value a line."""
    lines = (match[0].strip() for block in blocks for match in re.finditer(rb"\S[^\n]*", block))
    first, second = next(lines, b""), next(lines, b"")
    if first.startswith(b"["):
        return not (first.endswith(b"]") and second.startswith(b"["))
    if not second:
        return first.startswith(b"{") and first.endswith(b"}")
    return first.startswith(b"{") and (first.endswith((b"[", b"{")) or second.startswith(b'"'))


def _lines(first: int, block: bytes, context: Context) -> Values:
    for line, text in enumerate(block.decode().split("\n"), first):
        # A byte-order mark turns up inside files that were joined with `cat`.
        if text := text.strip().lstrip("\ufeff"):
            try:
                yield line, parse(text)
            except (ValueError, RecursionError) as error:
                context.reject(line, _reason(error))


def _reason(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"this is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    return _TOO_DEEP if isinstance(error, RecursionError) else str(error)


def _document(text: str, context: Context) -> Values:
    position = _after_space(text, 0)
    if text[position] == "[":
        return _counted(_items(text, position + 1, context), context)
    values, line, counted = [], 1, 0
    while position < len(text):
        line, counted = line + text.count("\n", counted, position), position
        value, position = _value(text, position, context)
        values.append((line, value))
    if len(values) == 1 and (rows := _wrapped(values[0][1], context)) is not None:
        return _counted(rows, context)
    return values


def _counted(values: Iterable[Any], context: Context) -> Values:
    context.unit = "item"
    return enumerate(values, 1)


def _after_space(text: str, position: int) -> int:
    return next(_SPACE.finditer(text, position)).end()


def _value(text: str, position: int, context: Context) -> tuple[Any, int]:
    try:
        value, end = _DECODER.raw_decode(text, position)
    except (ValueError, RecursionError) as error:
        raise _broken(text, getattr(error, "pos", position), _reason(error), context) from None
    return value, _after_space(text, end)


def _broken(text: str, position: int, reason: str, context: Context) -> CorpusStatsError:
    line = text.count("\n", 0, min(position, len(text) - 1)) + 1
    return CorpusStatsError(f"{context.name}, line {line}: {reason}. Correct or replace the file.")


def _items(text: str, position: int, context: Context) -> Iterator[Any]:
    """An array's items one by one, since all of them at once would take many times its size."""
    position = _after_space(text, position)
    while not text.startswith("]", position):
        value, position = _value(text, position, context)
        yield value
        if text.startswith(",", position):
            position = _after_space(text, position + 1)
        elif not text.startswith("]", position):
            raise _broken(text, position, "the array is cut short, or lacks a comma", context)
    if (end := _after_space(text, position + 1)) < len(text):
        raise _broken(text, end, "there is more after the end of the array", context)


def _wrapped(value: dict[str, Any], context: Context) -> list[Any] | None:
    """The rows of an object that holds a table, as pandas and many scripts write one."""
    parts = list(value.values())
    texts = [key for key, part in value.items() if isinstance(part, str)]
    if set(texts) & {*(text_columns(list(value)) or ()), *context.expected}:
        return None
    lists = {key: part for key, part in value.items() if isinstance(part, list) and part}
    tables = [key for key, part in lists.items() if isinstance(part[0], dict)]
    if len(tables) > 1:
        raise CorpusStatsError(
            f"{context.name} holds several tables ({', '.join(tables)}). Save each as a file."
        )
    if tables:
        context.how["rows"] = f"under {tables[0]!r}"
        return lists[tables[0]]
    if {"columns", "data"} <= lists.keys():
        names = lists["columns"]
        if all(isinstance(row, list) and len(row) == len(names) for row in lists["data"]):
            return [dict(zip(map(str, names), row, strict=True)) for row in lists["data"]]
    if len(lists) == len(parts) and len(set(map(len, parts))) == 1:
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    if parts[1:] and all(isinstance(part, dict) for part in parts):
        if text_columns(list(value)) or all(key.isdigit() for key in parts[0]):
            keys = dict.fromkeys(key for part in parts for key in part)
            return [{name: part.get(key) for name, part in value.items()} for key in keys]
        return [{"id": key, **part} for key, part in value.items()]
    return None


_encoded = json.JSONEncoder(ensure_ascii=False).encode


def _text(value: Any, depth: int) -> str:
    if depth > limits.JSON_DEPTH:
        raise ValueError(_TOO_DEEP)
    if isinstance(value, list):
        return "[" + ",".join([_text(item, depth + 1) for item in value]) + "]"
    if isinstance(value, dict):
        members = [f"{_text(key, 0)}:{_text(item, depth + 1)}" for key, item in value.items()]
        return "{" + ",".join(members) + "}"
    return value if isinstance(value, _Literal) else _encoded(value)


def as_cell(value: Any) -> str:
    """A text as it is, nothing for null, and anything else as JSON."""
    return value if isinstance(value, str) else "" if value is None else _text(value, 1)


def _has_fields(name: str, value: dict[str, Any]) -> bool:
    """Not so a map from each option's text to 0 or 1, whose keys are data."""
    marks = (isinstance(mark, _Literal | bool) for mark in value.values())
    return bool(value) and not (name.lower().endswith(_OPTION_MAPS) and all(marks))


def flat(record: dict[str, Any], prefix: str = "", depth: int = 1) -> Iterator[tuple[str, str]]:
    """A record's cells as text, by their dotted names."""
    for key, value in record.items():
        if isinstance(value, str):
            yield prefix + key, value
        elif isinstance(value, dict) and depth < limits.JSON_DEPTH and _has_fields(key, value):
            yield from flat(value, f"{prefix}{key}.", depth + 1)
        else:
            yield prefix + key, _Literal("" if value is None else _text(value, depth + 1))


def _as_objects(values: Values, context: Context) -> Values:
    """Lists and plain values as objects whose keys are positions."""
    for line, value in values:
        named = isinstance(value, dict)
        if "records" not in context.how:
            context.named, context.how["records"] = named, "objects" if named else "lists or values"
        if named != context.named:
            context.reject(
                line, f"this is {'' if named else 'not '}a JSON object, unlike the first"
            )
        elif named:
            yield line, value
        else:
            cells = value if isinstance(value, list) else [value]
            yield line, {str(position): cell for position, cell in enumerate(cells, 1)}


def _flattened(records: Values, context: Context) -> Iterator[tuple[int, dict[str, str]]]:
    for line, value in records:
        try:
            record = _unique(list(flat(value)))
            "".join([*record, *record.values()]).encode()
        except UnicodeEncodeError:
            context.reject(line, r"a \u escape is half of a character")
        except ValueError as error:
            context.reject(line, str(error))
        else:
            yield line, record


def from_records(records: Values, context: Context) -> Batches:
    """Batches from dictionaries, each with its line. Nested ones become dotted columns."""
    for run in in_runs(_flattened(records, context), lambda row: cell_bytes(row[1].values())):
        yield _batch([line for line, _ in run], [record for _, record in run], context)


def _batch(lines: list[int], records: list[dict[str, str]], context: Context) -> Batch:
    names = dict.fromkeys(chain.from_iterable(records))
    limits.check_columns(context.name, len(names))
    if not names:
        raise context.error(lines[0], "the records are empty. Give each its fields.")
    cells, literal = {}, {}
    for name in names:
        column = [record.get(name) for record in records]
        cells[name] = pl.Series(column, dtype=pl.String)
        if _Literal in set(map(type, column)):
            literal[name] = pl.Series([type(cell) is _Literal for cell in column])
    return Batch(pl.DataFrame(cells), pl.Series("line", lines, pl.Int64), literal)
