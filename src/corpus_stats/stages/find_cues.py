"""Where each cue fires, and the table that says what the cues are."""

from pathlib import Path

import polars as pl

from corpus_stats.cues.cue import Cue
from corpus_stats.cues.shard import Shard
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.tables import ShardFiles, paths, write


@stage(version=1)
def find_cues(out: Path, files: ShardFiles, cues: list[Cue], language: str) -> None:
    """Where each of a group of cues fires."""
    shard = Shard(paths(files), language)
    write(pl.concat(cue.hits(shard) for cue in cues), out, "cue_hits")
