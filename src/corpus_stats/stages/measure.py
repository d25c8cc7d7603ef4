"""The shared task's distances, as features of each pair."""

from pathlib import Path

import polars as pl

from corpus_stats.schema import SIDES
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write


@stage(version=1)
def measure(
    out: Path, pairs: File, names: list[str], language: str, parser: str | None, parser_hash: str
) -> None:
    """The shared task's distances, as features. `parser_hash` is for the key."""
    from corpus_stats.text.distances import MEASURES

    frame = read(pairs).select("pair", *SIDES).collect()
    columns = {
        name: compute(frame["premise"], frame["hypothesis"], language, parser)
        if name in names
        else pl.lit(None, pl.Float64)
        for name, compute in MEASURES.items()
    }
    write(frame.select("pair", **columns), out, "measures")
