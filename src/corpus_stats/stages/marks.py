"""Every mark on the surface of every text, for the tests and the guesser that use them."""

from pathlib import Path

from corpus_stats.cues import surface
from corpus_stats.cues.shard import Shard
from corpus_stats.kinds import Trait
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import ShardFiles, paths, write


@stage(version=1)
def find_marks(out: Path, files: ShardFiles, names: list[str]) -> None:
    write(surface.every_mark(Shard(paths(files), ""), names), out, "marks")


def marks(audit: AuditBuilder, split: str) -> list[File]:
    """pair and cue, for each shard."""
    traits = audit.kind.traits
    names = surface.names(Trait.TWO_TEXTS in traits, Trait.OPTIONS in traits)
    jobs = (find_marks(shard, names) for shard in audit.tables.shards(split))
    return [found["marks"] for found in audit.run(f"Finding surface marks in {split}", jobs)]
