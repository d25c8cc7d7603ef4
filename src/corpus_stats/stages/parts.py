"""Which part of its split, such as a subject or a genre, each example is in."""

from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.formats import columns
from corpus_stats.schema import NO_PARTS
from corpus_stats.stages import fields
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.cache import Facts, Job, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.manifest import SplitInfo
from corpus_stats.workspace.tables import read, write

_USUAL = ("subject", "category", "subset", "genre", "topic", "domain", "part")
MOST_PARTS = 1_000
#: A column that nobody named holds parts only if they have this many examples on average.
_USUAL_SIZE = 5
_BLANK = "(none)"


@stage(version=1)
def parts_by_file(out: Path, sizes: list[tuple[str, int]]) -> Facts:
    names, counts = zip(*sizes, strict=True)
    part = pl.Series("part", names).gather(np.repeat(np.arange(len(names)), counts))
    return _written(part, out)


@stage(version=1)
def parts_by_column(out: Path, pairs: list[File], examples: list[File], field: str) -> Facts:
    firsts = read(examples).select("pair").collect().to_series().implode()
    cells = (read(file).filter(pl.col("pair").is_in(firsts)).select("metadata") for file in pairs)
    part = pl.concat(fields.values(own.collect().to_series(), [field])[0] for own in cells)
    return _written(part.str.strip_chars().replace("", None).fill_null(_BLANK).alias("part"), out)


def _written(part: pl.Series, out: Path) -> Facts:
    write(part.to_frame().select(pl.int_range(pl.len()).alias("example"), "part"), out, "parts")
    return {"parts": part.n_unique()}


def _job(audit: AuditBuilder, split: SplitInfo, column: str | None) -> Job | None:
    if column is None:
        return parts_by_file(split.file_parts) if split.file_parts else None
    if column not in fields.fields_of(split):
        raise CorpusStatsError(
            f"{column!r} holds the corpus's own texts, labels, ids or splits, so {option('by')} "
            "cannot take it. Name a column such as a subject or a genre."
        )
    pairs, examples = (audit.tables.files(table, split.name) for table in ("pairs", "examples"))
    return parts_by_column(pairs, examples, column)


def add(audit: AuditBuilder) -> None:
    if (given := audit.settings.by) == NO_PARTS:
        return
    named = fields.named(audit.splits, given, "--by") if given else {}
    for split in audit.splits:
        column = named.get(split.name)
        if not given and not split.file_parts:
            column = columns.find(fields.fields_of(split), _USUAL)
        if not (job := _job(audit, split, column)):
            continue
        (found,) = audit.run(f"Dividing {split.name} into parts", [job])
        n = found.facts["parts"]
        if given and n > MOST_PARTS:
            raise CorpusStatsError(
                f"{column!r} has {n:,} values in {split.name!r}, and a split can have at most "
                f"{MOST_PARTS:,} parts. Give {option('by')} a column of broader subjects."
            )
        if n > 1 and (given or not column or n <= min(MOST_PARTS, split.examples / _USUAL_SIZE)):
            audit.tables.add_outputs(split.name, [found])
            by = f"value of {column!r}" if column else "file"
            other = "no parts" if column else "each file as a split"
            audit.note(
                f"The split {split.name!r} has {n:,} parts, one for each {by}. For {other}, pass "
                f"--by {NO_PARTS}."
            )
