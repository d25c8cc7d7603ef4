"""Where each cue fires, and the table that says what the cues are."""

from pathlib import Path

import polars as pl

from corpus_stats.cues.catalogue import cue_groups, unavailable_because
from corpus_stats.cues.cue import Cue
from corpus_stats.cues.shard import Shard
from corpus_stats.stages.draft import Draft
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.tables import ShardFiles, paths, write


@stage(version=1)
def find_cues(out: Path, files: ShardFiles, cues: list[Cue], language: str) -> None:
    """Where each of a group of cues fires."""
    shard = Shard(paths(files), language)
    write(pl.concat(cue.hits(shard) for cue in cues), out, "cue_hits")


def choose(audit: Draft) -> None:
    """Settle the named cues. It comes early, so that a mistake in one is reported at once."""
    audit.cues = cue_groups(audit.settings, audit.labels)


def why_not(audit: Draft, split: str, cue: Cue) -> str | None:
    """Why a cue cannot be measured in a split, if it cannot."""
    language = audit.languages[split]
    return unavailable_because(cue, language.code, language.comparable)


def add(audit: Draft) -> None:
    for split, language in audit.languages.items():
        shards = audit.tables.shards(split, "measures")
        available = ([c for c in group if not why_not(audit, split, c)] for group in audit.cues)
        jobs = [find_cues(s, group, language.code) for group in available if group for s in shards]
        outputs = audit.run(f"Finding cues in {split}", jobs)
        for start in range(0, len(outputs), len(shards)):
            audit.tables.add_outputs(split, outputs[start : start + len(shards)])
