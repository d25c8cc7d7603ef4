"""What became of every example that was read."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.analyses.defects.fingerprints import fingerprints
from corpus_stats.kinds import Trait
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stats.groups import label_correlations
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import write


def _repeats(hashes: pl.Series) -> pl.Series:
    """Each copy but the first. Sorting takes a fraction of the memory of a hash table."""
    ordered = np.sort(hashes.to_numpy())
    return pl.Series(ordered[1:][ordered[1:] == ordered[:-1]])


def _hypotheses_keep_labels(rows: pl.DataFrame) -> bool:
    """Whether most hypotheses of these distinct pairs come with several premises and one label."""
    repeats = _repeats(rows["hypothesis"])
    if (len(repeats) + repeats.n_unique()) * 2 <= len(rows):
        return False
    rows = rows.select(pl.col("hypothesis", "label").to_physical())
    labels, groups = (rows[name].rank("dense").to_numpy() - 1 for name in ("label", "hypothesis"))
    return bool(label_correlations(labels, groups, int(labels.max()) + 1).min() > 0.5)


@stage(version=5)
def keep_ledger(
    out: Path,
    splits: list[list[File]],
    examples: list[list[File]],
    skipped: list[int],
    sides: Sequence[str],
) -> Facts:
    """A file for each split, named by its position."""
    frames = [
        pl.concat(fingerprints(shard, own, sides) for shard in split)
        for split, own in zip(splits, examples, strict=True)
    ]
    once_a_split = pl.concat(
        [frame["texts"].unique() if frames[1:] else frame["texts"].clear() for frame in frames]
    )
    shared = once_a_split.filter(once_a_split.is_duplicated()).implode()
    by_hypothesis = []
    for i, frame in enumerate(frames):
        repeats = _repeats(frame["texts"])
        has_copies = frame["texts"].is_in(repeats.implode())
        repeated = frame.filter(has_copies)
        disagree = pl.col("key").drop_nulls().n_unique().over("texts") > 1
        row = {
            "rows_read": len(frame) + skipped[i],
            "skipped": skipped[i],
            "kept": len(frame),
            "labelled": frame["label"].count(),
            "unlabelled": frame["label"].null_count(),
            "empty": int(frame["empty"].sum()),
            "duplicated": len(repeats),
            "conflicting": len(repeated.filter(disagree)),
            "shared": frame["texts"].is_in(shared).sum(),
        }
        write(pl.DataFrame([row]), out, str(i))
        distinct = frame.filter(~has_copies).vstack(repeated.drop_nulls("label").unique("texts"))
        by_hypothesis.append(_hypotheses_keep_labels(distinct.drop("texts").drop_nulls("label")))
    return {"by_hypothesis": by_hypothesis}


def add(audit: AuditBuilder) -> None:
    tables, splits = audit.tables, audit.splits
    shards = [tables.files("pairs", split.name) for split in splits]
    examples = [tables.files("examples", split.name) for split in splits]
    sides = list(audit.kind.shown_sides)
    job = keep_ledger(shards, examples, [len(split.skipped) for split in splits], sides)
    (ledger,) = audit.run("Looking for duplicates", [job])
    for i, split in enumerate(splits):
        tables.add("ledger", split.name, [ledger[str(i)]])
        if (
            ledger.facts["by_hypothesis"][i]
            and not audit.settings.group_column
            and Trait.TWO_TEXTS in audit.kind.traits
        ):
            audit.warn(
                f"In {split.name!r}, most hypotheses come with several premises and keep their "
                "label. Grouped by premise, they count as independent and flatter the baselines. "
                f"Pass --group-column {shlex.quote(split.columns.get('hypothesis', 'COLUMN'))}."
            )
