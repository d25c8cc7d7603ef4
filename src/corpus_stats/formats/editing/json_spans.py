"""JSON text with new values in it, which keeps its spacing, its escapes and its numbers' form."""

import json
import re
from typing import Any

from corpus_stats.formats.json_records import as_cell, parse

_GAP = re.compile(r"[\s,:]*")
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[,:]')
_scan = json.JSONDecoder(parse_int=str).raw_decode


def spans(text: str, start: int) -> list[tuple[int, int]]:
    """Where each item of the list at `start` lies, or each key and value of the object there."""
    found, at = [], start + 1
    while text[at := next(_GAP.finditer(text, at)).end()] not in "]}":
        found.append((at, at := _scan(text, at)[1]))
    return found


def _compact(value: Any) -> str:
    return as_cell([value])[1:-1]


def written(value: Any, like: str) -> str:
    """A value as the writer of `like` would have put it."""
    marks = (found.end() for found in _TOKEN.finditer(like) if found[0] in ",:")
    space = " " * (like[next(marks, len(like)) :][:1].isspace())
    escapes = like.isascii() and "\\u" in like
    # A text that has only moved keeps its escapes.
    spelt = (
        {json.loads(own): own for own in _TOKEN.findall(like) if "\\" in own}
        if "\\" in like
        else {}
    )

    def styled(token: re.Match[str]) -> str:
        if (own := token[0]) in ",:":
            return own + space
        return spelt.get(text := json.loads(own)) or json.dumps(text, ensure_ascii=escapes)

    return _TOKEN.sub(styled, _compact(value))


def _members(members: dict[str, Any], like: str) -> str:
    """As they follow an object's last member."""
    return written([0, members], like)[2:-2].replace("{", "", 1) if members else ""


def extended(text: str, members: dict[str, Any]) -> str:
    """An object with more members at its end."""
    body = text[:-1].rstrip()
    return body + _members(members, text) + text[len(body) :]


def patched(text: str, value: Any, like: str | None = None) -> str:
    """`text` is one value. Only the innermost parts that differ from `value` are written anew."""
    old, like = parse(text), like or text
    if (old == value and type(old) is type(value) is str) or _compact(old) == _compact(value):
        return text
    if isinstance(old, list) and isinstance(value, list) and len(old) == len(value):
        parts, more = value, ""
    elif isinstance(old, dict) and isinstance(value, dict) and 0 < len(old) <= len(value):
        members = list(value.items())
        parts = [part for member in members[: len(old)] for part in member]
        more = _members(dict(members[len(old) :]), like)
    else:
        return written(value, like)
    pieces, done = [], 0
    for (start, end), part in zip(spans(text, 0), parts, strict=True):
        pieces += [text[done:start], patched(text[start:end], part, like)]
        done = end
    return "".join([*pieces, more, text[done:]])
