"""SemEval's STS: `STS.input.X.txt` has two texts a line, and `STS.gs.X.txt` a score or a blank."""

import re
from collections.abc import Sequence

from corpus_stats.corpora.cells import records
from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import parallel, registry
from corpus_stats.formats.json_records import from_records
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batches, Context

FILE = re.compile(r"(?P<task>.+)\.(?P<kind>input|gs|output)\.(?P<set>.+?)\.txt(\.gz)?", re.I)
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
    """Line n of the gold file scores line n of the input."""
    given = context.dialect
    plain = {"header": given.header or "no", "separator": given.separator or "tab"}
    context.dialect, context.how["layout"] = given.model_copy(update=plain), "SemEval STS"
    rows = list(records(registry.as_saved(files[:1], context)))
    gold = [cell.strip() for cell in parallel.lines(files[1], context)]
    if len(rows[0][1]) not in (2, 4):
        raise context.error(rows[0][0], "it does not hold two texts with a tab between them.")
    lines = {line for line, _ in (*rows, *context.skipped)}
    last, scored = max(lines), {line for line, score in enumerate(gold, 1) if score}
    # An editor may trim the blank lines of the last pairs, but then it has left those before.
    trimmed = len(lines) == last and "" in gold
    if scored - lines or (len(gold) < last and not trimmed):
        raise CorpusStatsError(
            f"{files[0]} and {files[1].name} need the same number of lines, with each score on "
            f"its pair's line, but they have {last:,} and {len(gold):,}. Restore the lines."
        )
    if len(gold) < last:
        context.warnings.append(f"the gold file ends at line {len(gold):,} of {last:,}.")
    context.named, gold = True, gold + [""] * (last - len(gold))
    pairs = (
        (line, dict(zip(_COLUMNS, row.values(), strict=False), score=gold[line - 1]))
        for line, row in rows
    )
    return from_records(pairs, context)
