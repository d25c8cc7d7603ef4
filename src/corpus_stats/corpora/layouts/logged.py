"""An evaluation tool's log as a corpus: the examples that it holds, without the model's answers."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from corpus_stats.corpora import logs
from corpus_stats.corpora.cells import Record, records
from corpus_stats.corpora.logs.sample import Sample, Unreadable
from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats.json_records import from_records
from corpus_stats.formats.stream import Batch, Batches, Context

NAME = "an evaluation's log"


def recognises(first: Batch, context: Context) -> bool:
    names = first.frame.columns
    # A flag that names one of the log's own nested columns asks for the log as it stands.
    as_it_stands = any("." in name and name in names for name in context.expected)
    return logs.tool_of(names) is not None and not as_it_stands


def rows(batches: Batches, context: Context) -> Batches:
    held = list(batches)
    tool, typed = logs.tool_of(held[0].frame.columns), list(records(held))
    assert tool is not None
    cells = pl.concat([batch.frame for batch in held], how="diagonal").fill_null("")
    try:
        samples: list[Sample] = tool.read(cells.to_dicts(), None).samples
    except Unreadable as error:
        raise context.error(typed[error.row][0], f"{error}. Correct it.") from None
    if len(samples[0].doc) < 2:
        raise CorpusStatsError(
            f"{context.name} is {tool.NAME}, and holds answers but not the examples. Run the "
            "corpus that was asked, and give this file to `join`."
        )
    # Each filter, epoch or trial repeats the examples.
    first = [sample for sample in samples if sample.run == samples[0].run]
    found = ((typed[s.row][0], dict(_fields(s, typed[s.row][1]))) for s in first)
    yield from from_records(found, context)


def _fields(sample: Sample, record: Record) -> Iterator[tuple[str, Any]]:
    if "doc_id" in sample.doc:  # The harness keeps the corpus's own record.
        yield from ((name[4:], cell) for name, cell in record.items() if name.startswith("doc."))
        return
    for name, cell in sample.doc.items():
        if name == "choices":
            yield name, sample.options
        elif cell:
            yield "text" if name == "question" and not sample.options else name, cell
    if not sample.options:
        yield "label", sample.target
    else:
        yield "answer", ",".join(chr(ord("A") + key) for key in sample.keys) or sample.target
