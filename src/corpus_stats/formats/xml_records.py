"""XML: each child of the root is a row, and its attributes and children are the columns.

Entities are never expanded, and nothing outside the file is looked up.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import decoding, json_records, limits
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batches, Context

_DECLARED = re.compile(rb"<\?xml[^>]*encoding=[\"'](?!utf)([\w-]+)", re.IGNORECASE)


class _Rows(TreeBuilder):
    """Hands over each child of the root as it ends, so that the whole tree is never held."""

    def __init__(self) -> None:
        super().__init__()
        self.open: list[Element] = []
        self.ended: list[Element] = []

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        if len(self.open) == limits.JSON_DEPTH:
            raise ParseError(f"it is nested more than {limits.JSON_DEPTH} levels deep")
        self.open.append(super().start(tag, attributes))
        return self.open[-1]

    def end(self, tag: str, /) -> Element:
        element = self.open.pop()
        if len(self.open) == 1:
            self.ended.append(element)
            self.open[0].clear()
        return super().end(tag)


def recognises(source: Source, context: Context) -> bool:
    # A table's first cell may start with a tag too.
    start = r"<" if source.suffix == ".xml" else r"<\?xml|<!DOCTYPE|<[\w-]*corpus\b"
    return bool(re.match(start, decoding.opening(source, context).lstrip()))


def read(source: Source, context: Context) -> Batches:
    context.unit, context.how["format"] = "item", "XML"
    rows = enumerate(map(_fields, _elements(source, context)), 1)
    return json_records.from_records(rows, context)


def _elements(source: Source, context: Context) -> Iterator[Element]:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import XMLParser

    own = replace(context, unit="line")
    if not context.dialect.encoding and (declared := _DECLARED.match(source.head())):
        own.dialect = context.dialect.model_copy(update={"encoding": declared[1].decode()})
    parser = XMLParser(target=(rows := _Rows()))
    try:
        for line, block in decoding.blocks(source, own):
            parser.feed(block.decode().lstrip() if line == 1 else block.decode())
            yield from rows.ended
            rows.ended.clear()
        parser.close()
        yield from rows.ended
    except DefusedXmlException:
        raise CorpusStatsError(
            f"{context.name} declares an XML entity, and those are never expanded. "
            "Write the entity's text in its place."
        ) from None
    except ParseError as error:
        raise CorpusStatsError(
            f"{context.name} is not valid XML ({error}). Correct or replace the file."
        ) from None


def _fields(element: Element) -> dict[str, Any]:
    found: dict[str, list[Any]] = {_local(name): [text] for name, text in element.items()}
    for child in element:
        name, own = _local(child.tag), [child.text, *(inner.tail for inner in child)]
        if len(child) and not "".join(filter(None, own)).strip():
            found.setdefault(name, []).append(_fields(child))
            continue
        found.setdefault(name, []).append("".join(child.itertext()).strip())
        for key, text in child.items():
            found.setdefault(f"{name}.{_local(key)}", []).append(text)
    if text := (element.text or "").strip():
        found.setdefault("text", []).append(text)
    return {name: values if values[1:] else values[0] for name, values in found.items()}


def _local(name: str) -> str:
    return name.rpartition("}")[2]
