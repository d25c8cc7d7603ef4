"""Flags that name a path through lists, such as `texts.0`, `evidence.text` or `evidence.*.1`."""

from corpus_stats.corpora.cells import records, unpacked
from corpus_stats.formats import paths
from corpus_stats.formats.json_records import from_records
from corpus_stats.formats.stream import Batch, Batches, Context

NAME = "paths through lists"


def recognises(first: Batch, context: Context) -> bool:
    starts = paths.starts(first.frame.columns, context.expected)
    return bool(starts) and any(
        paths.at(unpacked(record.get(name)), steps) not in (None, [])
        for _, record in records([first])
        for name, steps in starts.values()
    )


def rows(batches: Batches, context: Context) -> Batches:
    for batch in batches:
        starts = paths.starts(batch.frame.columns, context.expected)
        found = list(records([batch]))
        for _, record in found:
            for path, (name, steps) in starts.items():
                if (value := paths.at(unpacked(record.get(name)), steps)) is not None:
                    record[path] = value
        yield from from_records(found, context)
