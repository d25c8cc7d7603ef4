"""Where each cue fires, and the table that says what the cues are."""

from collections import Counter
from pathlib import Path

import polars as pl

from corpus_stats.cues.catalogue import unavailable_because
from corpus_stats.cues.cue import Cue
from corpus_stats.cues.options import POSITION
from corpus_stats.cues.shard import Shard
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.cache import Facts, Job, Output, stage
from corpus_stats.workspace.tables import ShardFiles, paths, write

#: A cue that fires on this share of this many pairs, or more, tells hardly any of them apart.
_NEARLY_ALL, _ENOUGH = 0.95, 20


@stage(version=2)
def find_cues(out: Path, files: ShardFiles, cues: list[Cue], language: str) -> Facts:
    """Where each of a group of cues fires, and how often."""
    shard = Shard(paths(files), language)
    hits = {cue.name: cue.hits(shard) for cue in cues}
    write(pl.concat(hits.values()), out, "cue_hits")
    return {"fired": {name: len(found) for name, found in hits.items()}}


def choose(audit: AuditBuilder) -> None:
    """Settle the named cues. It comes early, so that a mistake in one is reported at once."""
    audit.cues = audit.kind.cue_groups(audit.settings, audit.labels)


def why_not(audit: AuditBuilder, split: str, cue: Cue) -> str | None:
    """Why a cue cannot be measured in a split, if it cannot."""
    language = audit.languages[split]
    fixed = next(info.fixed_order for info in audit.splits if info.name == split)
    if fixed and cue.origin == "built-in" and cue.name.startswith(POSITION):
        return "the file's layout puts the right option first, so its place is no shortcut"
    return unavailable_because(cue, language.code, language.comparable)


def first_jobs(audit: AuditBuilder) -> list[Job]:
    """Those that `add` will run for the cues that are known so far."""
    return [job for split in audit.languages for job in _jobs(audit, split)]


def _jobs(audit: AuditBuilder, split: str) -> list[Job]:
    shards, language = audit.tables.shards(split, "measures", "owners"), audit.languages[split]
    available = ([c for c in group if not why_not(audit, split, c)] for group in audit.cues)
    return [find_cues(s, group, language.code) for group in available if group for s in shards]


def add(audit: AuditBuilder) -> None:
    jobs = {split: _jobs(audit, split) for split in audit.languages}
    for split, outputs in audit.run_all("Finding cues", jobs).items():
        n_shards = len(audit.tables.files("pairs", split))
        for start in range(0, len(outputs), n_shards):
            audit.tables.add_outputs(split, outputs[start : start + n_shards])
        _flag_the_universal(audit, split, outputs)


def _flag_the_universal(audit: AuditBuilder, split: str, outputs: list[Output]) -> None:
    rows = next(info.rows for info in audit.splits if info.name == split)
    fired = sum((Counter(output.facts["fired"]) for output in outputs), Counter[str]())
    common = [f"{cue} ({n:,})" for cue, n in fired.items() if n >= _NEARLY_ALL * rows]
    if common and rows >= _ENOUGH:
        row = audit.kind.row
        audit.warn(
            f"Nearly every one of the {rows:,} {row}s of {split!r} has {', '.join(common)}. Such a "
            f"cue says little about the label, and its verdict rests on the few {row}s without it."
        )
