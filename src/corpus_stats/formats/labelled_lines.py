"""A label, a space and a text on each line: fastText's files, and copies of TREC."""

import re
from collections.abc import Iterator

from corpus_stats.formats import decoding, json_records, parallel
from corpus_stats.formats.source import HEAD_BYTES, Source
from corpus_stats.formats.stream import Batches, Context
from corpus_stats.settings.reading import Reading

_MARK = r"__label__[^\s,;|]+"
_FASTTEXT = (
    re.compile(rf"\s*(?P<label>{_MARK}(?:\s+{_MARK})*)(?: ,)?(?:\s+(?P<text>[^\t]*))?"),
    re.compile(rf"(?P<text>[^\t]*?)\s+(?P<label>{_MARK}(?:\s+{_MARK})*)\s*"),
)
_BARE = re.compile(r"(?P<label>-?[0-9]{1,3}|[A-Z]+:[a-z]+) (?P<text>[^\t]*)")


def recognises(source: Source, context: Context) -> bool:
    return _pattern(source, context) is not None


def read(source: Source, context: Context) -> Batches:
    pattern = _pattern(source, context)
    assert pattern is not None
    context.how["format"] = "a label and a text on each line"

    def records() -> Iterator[tuple[int, object]]:
        for line, text in enumerate(parallel.lines(source, context), 1):
            if found := pattern.fullmatch(text):
                labels = (label.removeprefix("__label__") for label in found["label"].split())
                # As a list, several labels are refused like those of any other file.
                first, *more = dict.fromkeys(labels)
                yield (
                    line,
                    {"text": found["text"] or "", "label": [first, *more] if more else first},
                )
            elif text.strip():
                context.reject(line, "it is not a label and a text, unlike the others")

    return json_records.from_records(records(), context)


def _pattern(source: Source, context: Context) -> re.Pattern[str] | None:
    dialect = context.dialect
    if not isinstance(dialect, Reading) or dialect.separator or dialect.header not in (None, "no"):
        return None
    lines = [
        line for line in re.split(r"[\r\n]+", decoding.opening(source, context)) if line.strip()
    ]
    lines = lines[:-1] if len(source.head()) == HEAD_BYTES else lines
    for pattern in _FASTTEXT if any("__label__" in line for line in lines) else ():
        if sum(bool(pattern.fullmatch(line)) for line in lines) * 2 > len(lines):
            return pattern
    found = [match for line in lines if (match := _BARE.fullmatch(line))]
    worded = sum(bool(re.search(r"[^\W\d_]{2}", match["text"])) for match in found)
    # A label recurs, unlike the number of a line.
    recurs = len({match["label"] for match in found}) * 2 <= len(found)
    return _BARE if lines and worded >= 0.9 * len(lines) and recurs else None
