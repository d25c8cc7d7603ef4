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


def marks(audit: AuditBuilder) -> dict[str, list[File]]:
    """pair and cue, for each shard of each labelled split."""
    traits, shards = audit.kind.traits, audit.tables.shards
    names = surface.names(Trait.TWO_TEXTS in traits, Trait.OPTIONS in traits)
    jobs = {split: [find_marks(own, names) for own in shards(split)] for split in audit.labelled}
    found = audit.run_all("Finding surface marks", jobs)
    return {split: [output["marks"] for output in outputs] for split, outputs in found.items()}
