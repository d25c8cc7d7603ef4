"""Evaluation tools' logs, each read into the same samples. Nothing here knows a corpus.

A tool is a module with `NAME`, `recognises(names)`, which is shown a file's column names, and
`read(rows, metric)`, which gives a `Log` and raises `Unreadable` for a row that it cannot read.
"""

from collections.abc import Collection
from types import ModuleType

from corpus_stats.corpora.logs import harness, helm, inspect_ai, lighteval, openai_batch

TOOLS = (harness, inspect_ai, helm, lighteval, openai_batch)


def tool_of(names: Collection[str]) -> ModuleType | None:
    return next((tool for tool in TOOLS if tool.recognises(names)), None)
