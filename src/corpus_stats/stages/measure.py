"""The shared task's distances, as features of each pair."""

from pathlib import Path

import polars as pl

from corpus_stats.schema import SIDES
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.text.languages import pipeline_files
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write


@stage(version=2)
def measure(
    out: Path, pairs: File, names: list[str], language: str, parser: str | None, files: list[File]
) -> None:
    """The shared task's distances, as features. `files` are the parser's, for the key."""
    from corpus_stats.text.distances import MEASURES

    frame = read(pairs).select("pair", *SIDES).collect()
    columns = {
        name: compute(frame["premise"], frame["hypothesis"], language, parser)
        if name in names
        else pl.lit(None, pl.Float64)
        for name, compute in MEASURES.items()
    }
    write(frame.select("pair", **columns), out, "measures")


def add(audit: AuditBuilder) -> None:
    names: list[str] = sorted(audit.settings.measure)
    parser = audit.settings.parser
    if parser and Path(parser).is_dir():  # A worker may have another working folder.
        parser = str(Path(parser).absolute())
    for split, language in audit.languages.items():
        if names and language.comparable:
            files = pipeline_files(parser) if parser else []
            shards = audit.tables.files("pairs", split)
            jobs = (measure(shard, names, language.code, parser, files) for shard in shards)
            audit.store(f"Measuring {split}", split, jobs)
