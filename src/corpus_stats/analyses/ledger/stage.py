"""What became of every example that was read."""

from pathlib import Path

import polars as pl

from corpus_stats.analyses.defects.stage import inspected
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stats.groups import repeats
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write


@stage(version=7)
def keep_ledger(out: Path, splits: list[list[File]], skipped: list[int]) -> None:
    """A file for each split, named by its position."""
    frames = [
        read(own).select("texts", "key", "label", empty="empty_text").collect() for own in splits
    ]
    once_a_split = pl.concat(
        [frame["texts"].unique() if frames[1:] else frame["texts"].clear() for frame in frames]
    )
    shared = repeats(once_a_split).implode()
    for i, frame in enumerate(frames):
        copies = repeats(frame["texts"])
        has_copies = frame["texts"].is_in(copies.implode())
        repeated = frame.filter(has_copies)
        disagree = pl.col("key").drop_nulls().n_unique().over("texts") > 1
        row = {
            "rows_read": len(frame) + skipped[i],
            "skipped": skipped[i],
            "kept": len(frame),
            "labelled": frame["label"].count(),
            "unlabelled": frame["label"].null_count(),
            "empty": int(frame["empty"].sum()),
            "duplicated": len(copies),
            "conflicting": len(repeated.filter(disagree)),
            "shared": frame["texts"].is_in(shared).sum(),
        }
        write(pl.DataFrame([row]), out, str(i))


def add(audit: AuditBuilder) -> None:
    tables, splits = audit.tables, audit.splits
    skipped = [len(split.skipped) for split in splits]
    job = keep_ledger([*inspected(audit).values()], skipped)
    (ledger,) = audit.run("Looking for duplicates", [job])
    for i, split in enumerate(splits):
        tables.add("ledger", split.name, [ledger[str(i)]])
