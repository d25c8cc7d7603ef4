"""Items in blocks of lines with a blank line between them, as in LogiQA and the Aiken format."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from string import ascii_lowercase
from typing import Any

from corpus_stats.formats import decoding, json_records, parallel
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batches, Context

_ANSWER = re.compile(r"(?i)\s*(?:(?:correct )?(?:answer|ans|key)\s*[:=]\s*)?\(?([a-z])\)?\.?\s*")
_OPTION = re.compile(r"(?i)\s*\(?([a-z])(?: ?[).:．、] ?| )(.*)")


def recognises(source: Source, context: Context) -> bool:
    if context.dialect.separator:
        return False
    found = [_item(lines) for _, lines in _blocks(decoding.opening(source, context).splitlines())]
    return sum(item is not None for item in found) * 2 > len(found)


def read(source: Source, context: Context) -> Batches:
    context.how["format"] = "items in blocks of lines"

    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for line, lines in _blocks(parallel.lines(source, context)):
            if item := _item(lines):
                yield line, item
            else:
                context.reject(
                    line,
                    "this block is not a question with lettered options in order and an answer",
                )

    return json_records.from_records(records(), context)


def _blocks(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    for filled, run in groupby(enumerate(lines, 1), lambda line: bool(line[1].strip())):
        if filled:
            numbers, texts = zip(*run, strict=True)
            yield numbers[0], list(texts)


def _item(lines: list[str]) -> dict[str, Any] | None:
    if answer := _ANSWER.fullmatch(lines[0]):
        lines = lines[1:]
    elif answer := _ANSWER.fullmatch(lines[-1]):
        lines = lines[:-1]
    last = _OPTION.fullmatch(lines[-1]) if lines else None
    count = ascii_lowercase.find(last[1].lower()) + 1 if last else 0
    if not answer or not 2 <= count < len(lines):
        return None
    options = [match for line in lines[-count:] if (match := _OPTION.fullmatch(line))]
    if "".join(match[1].lower() for match in options) != ascii_lowercase[:count]:
        return None
    *passage, question = lines[:-count]
    return {
        "passage": "\n".join(passage),
        "question": question,
        "options": [match[2] for match in options],
        "answer": answer[1],
    }
