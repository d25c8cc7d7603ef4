"""Where each hypothesis comes with many premises, it is the hypothesis that groups the pairs."""

from pathlib import Path

import polars as pl

from corpus_stats.kinds import Trait
from corpus_stats.schema import FEW_PAIRS, SIDES
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stats.groups import is_repeated, label_correlations
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import with_labels


@stage(version=1)
def weigh_hypotheses(out: Path, pairs: list[File], label_map: File) -> Facts:
    """Whether most hypotheses of the distinct pairs come with several premises and one label."""
    hashed = pl.col(*SIDES).hash(), pl.col("label").cast(pl.Categorical).to_physical()
    rows = pl.concat(
        with_labels(file, label_map).select(hashed).drop_nulls().collect() for file in pairs
    )

    def mostly_shared(rows: pl.DataFrame) -> bool:
        return is_repeated(rows["hypothesis"]).sum() * 2 > len(rows)

    shared = mostly_shared(rows) and mostly_shared(rows := rows.unique(SIDES, keep="first"))
    if not shared or rows["hypothesis"].n_unique() < FEW_PAIRS:
        return {"keep_labels": False}
    labels, groups = (rows[name].rank("dense").to_numpy() - 1 for name in ("label", "hypothesis"))
    return {"keep_labels": bool(label_correlations(labels, groups, labels.max() + 1).min() > 0.5)}


def add(audit: AuditBuilder) -> None:
    """Grouped by premise, such pairs would count as independent, and flatter the baselines."""
    split, tables = audit.training, audit.tables
    if not split or audit.settings.group_column or Trait.TWO_TEXTS not in audit.kind.traits:
        return
    job = weigh_hypotheses(tables.files("pairs", split), tables.file("label_map", split))
    if audit.run(f"Weighing the hypotheses of {split}", [job])[0].facts["keep_labels"]:
        columns = next(info.columns for info in audit.splits if info.name == split)
        audit.settings = audit.settings.model_copy(update={"group_column": columns["hypothesis"]})
        audit.recorded["group_column"] = columns["hypothesis"]
        audit.note(
            f"In {split!r}, most hypotheses come with several premises and keep their label, so "
            "the pairs are grouped by hypothesis. --group-column names another column."
        )
