"""Which rows belong together, and which fold they are in. Every interval and test asks here."""

from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.cues.ngrams import stable_ids
from corpus_stats.errors import CorpusStatsError
from corpus_stats.kinds import Kind
from corpus_stats.schema import FOLDS
from corpus_stats.stages import fields
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import ShardFiles, read, with_labels, write


def _keys(pairs: File, role: str | None, field: str | None) -> pl.Series:
    """A text for each row. Rows with the same text are one group."""
    if field is None and role in (None, "premise"):
        # With no premise to share, only copies of a text belong together.
        key = pl.when(pl.col("premise") != "").then("premise").otherwise("hypothesis")
        return read(pairs).select(key).collect().to_series()
    rows = read(pairs).select("pair", given=role or "metadata").collect()
    given = fields.values(rows["given"], [field])[0] if field else rows["given"]
    alone = pl.format("\0{}", "pair")
    key = pl.lit(given).str.strip_chars().replace("", None).fill_null(alone)
    return rows.select(key).to_series()


def folds_of(ids: np.ndarray) -> np.ndarray:
    # CRC is linear, so the low bits of similar texts go together: use the well-mixed high ones.
    return np.asarray(((ids >> 31).astype(np.uint64) * 0x9E3779B97F4A7C15 >> 40) % FOLDS, np.int64)


def shared_by(kind: Kind, group_column: object) -> str:
    """What the rows of one group have in common."""
    return str(group_column or {"pairs": "premise", "items": "item", "texts": "text"}[kind])


@stage(version=1)
def group_pairs(out: Path, pairs: File, role: str | None, field: str | None) -> None:
    """A group's id and fold come from its text alone, so they are the same in every split."""
    keys = _keys(pairs, role, field)
    distinct = keys.unique()
    ids = stable_ids(distinct)
    groups = pl.DataFrame({"key": distinct, "group_id": ids, "fold": folds_of(ids)})
    rows = read(pairs).select("pair").collect().with_columns(key=keys)
    write(rows.join(groups, on="key", maintain_order="left").drop("key"), out, "groups")


def add(audit: AuditBuilder) -> None:
    given = audit.settings.group_column
    columns = fields.named(audit.splits, given, "--group-column") if given else {}
    for split in audit.splits:
        if audit.tables.files("groups", split.name):
            continue
        column = columns.get(split.name)
        role = next((role for role, name in split.columns.items() if name == column), None)
        if role not in (None, "premise", "hypothesis", "pair_id"):
            raise CorpusStatsError(
                f"{column!r} holds the corpus's {role}s, so it cannot be the --group-column. "
                "Name a column such as a document's or a writer's id."
            )
        if given and not column:
            usual = shared_by(audit.kind, None)
            audit.warn(f"{split.name!r} has no column {given!r}, so it is grouped by {usual}.")
        field = None if role else column
        jobs = (
            group_pairs(pairs, role, field) for pairs in audit.tables.files("pairs", split.name)
        )
        audit.store(f"Grouping {split.name}", split.name, jobs)


def grouped_labels(groups: list[File], ranking: File, labels: list[str]) -> pl.DataFrame:
    """pair, label (its position), group (from 0, with no gaps) and fold, for labelled pairs."""
    position = pl.col("label").cast(pl.Enum(labels)).to_physical().cast(pl.Int32)
    rows = read(ranking).select("pair", position).collect()
    found = read(groups).select("group_id", "fold").collect()[rows["pair"]]
    group = (found["group_id"].rank("dense") - 1).cast(pl.Int32)
    return rows.with_columns(group=group, fold=found["fold"].cast(pl.Int8))


def folds_and_labels(files: ShardFiles, label_map: File, labels: list[str]) -> pl.DataFrame:
    """pair, group_id, fold and label (its position, or -1 for none), for all of one shard."""
    position = pl.col("label").cast(pl.Enum(labels)).to_physical().cast(pl.Int64).fill_null(-1)
    label = with_labels(files["pairs"], label_map).select(position).collect()
    return read(files["groups"]).collect().hstack(label)
