"""SemEval's STS: `STS.input.X.txt` has two texts a line, and `STS.gs.X.txt` a score or a blank."""

import re
from collections.abc import Iterator, Sequence

from corpus_stats.corpora.layouts.cells import Record, records
from corpus_stats.formats import parallel
from corpus_stats.formats.json_records import from_records
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batches, Context

FILE = re.compile(r"(?P<task>.+)\.(?P<kind>input|gs|output)\.(?P<set>.+?)\.txt(\.gz)?")
#: The files of 2016 also say where each text came from.
_COLUMNS = ("sentence1", "sentence2", "source1", "source2")


def names_of_set(name: str) -> list[str]:
    """The input's name and the gold file's, given either."""
    if (match := FILE.fullmatch(name)) is None or match["kind"] == "output":
        return []
    start, end = match.span("kind")
    return [name[:start] + kind + name[end:] for kind in ("input", "gs")]


def is_set(files: Sequence[Source]) -> bool:
    return [file.name for file in files] == names_of_set(files[0].name)


def read(files: Sequence[Source], context: Context) -> Batches:
    def pairs() -> Iterator[tuple[int, Record]]:
        for line, record in records(parallel.read(files, context)):
            if len(texts := record["s1"].rstrip("\t").split("\t")) in (2, 4):
                yield line, dict(zip(_COLUMNS, texts, strict=False), score=record["s2"])
            else:
                context.reject(line, "it does not hold two texts with a tab between them")

    context.how["layout"] = "SemEval STS"
    return from_records(pairs(), context)
