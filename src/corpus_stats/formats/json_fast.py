"""Polars' parser for blocks of JSON Lines in which every line has the same plain shape.

That parser drops unknown keys, respells numbers and turns half a character into NUL, so it only
gets blocks in which a regular expression has shown that none of this can happen.
"""

import json
import re

import polars as pl

from corpus_stats.formats.fast import matching_lines
from corpus_stats.formats.stream import Batch, line_numbers

_HEX = "[0-9a-fA-F]"
_UNICODE = (
    rf"u(?:[0-9a-cefA-CEF]{_HEX}{{3}}|[dD][0-7]{_HEX}{{2}}"
    rf"|[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}})"
)
_STRING = rf'"(?:[^"\\\x00-\x1f]|\\(?:["\\/bfnrt]|{_UNICODE}))*"'
_SCALAR = r"(?:-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?|true|false|null)"
_ITEM = rf'(?:"[^",\\\x00-\x1f]*"|{_SCALAR})'
_LITERAL = rf"(?:{_SCALAR}|\[(?:{_ITEM}(?:, ?{_ITEM})*)?\])"


def read(first_line: int, block: bytes) -> Batch | None:
    """The block's rows, or None if it needs the careful reader."""
    try:
        first = json.loads(block[: block.index(b"\n")])
    except (ValueError, RecursionError):
        return None
    if not isinstance(first, dict) or not 0 < len(first) <= 100:
        return None
    if not all(re.fullmatch(r"[A-Za-z_][A-Za-z0-9_ -]*", key) for key in first):
        return None
    strings = [key for key, value in first.items() if isinstance(value, str)]
    members = [f'"{key}": ?{_STRING if key in strings else _LITERAL}' for key in first]
    if not strings or (texts := matching_lines(block, rf"\{{{', ?'.join(members)}\}}")) is None:
        return None
    try:
        frame = pl.read_ndjson(block, schema=dict.fromkeys(strings, pl.String))
    except pl.exceptions.PolarsError:  # A number that no float can hold.
        return None
    others = [key for key in first if key not in strings]
    if others:
        frame = frame.hstack(texts.to_frame("line").select(map(_as_typed, others)))
    everywhere = pl.repeat(True, frame.height, eager=True)
    lines = line_numbers(first_line, frame.height)
    return Batch(frame.select(list(first)), lines, dict.fromkeys(others, everywhere))


def _as_typed(key: str) -> pl.Expr:
    # Inside a string every quotation mark is escaped, so only the key itself can match.
    member = pl.col("line").str.extract(rf'[{{, ]"{key}": ?{_LITERAL}', 0)
    text = member.str.slice(len(f',"{key}":')).str.strip_prefix(" ")
    return text.str.replace_all(", ", ",", literal=True).replace("null", "").alias(key)
