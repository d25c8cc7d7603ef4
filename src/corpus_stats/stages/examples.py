"""A split's examples, which of them belong together, and their folds. Every test asks here."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.kinds.kind import Kind, Links, ids_of
from corpus_stats.schema import FOLDS
from corpus_stats.stages import fields
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stats.groups import least_linked
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import ShardFiles, read, with_labels, write

_OF_GROUPS = ("example", "group_id", "fold")
#: Likely links may put no more than this share of the examples, or this many, into one group.
_LARGEST_SHARE, _LARGEST = 0.1, 10


def _named_groups(pairs: File, firsts: pl.Series, role: str | None, field: str | None) -> pl.Series:
    """An id for each example's value in the user's column. One with no value stands alone."""
    rows = read(pairs).select("pair", given=role or "metadata").collect()
    rows = rows.filter(pl.col("pair").is_in(firsts.implode()))
    given = fields.values(rows["given"], [field])[0] if field else rows["given"]
    key = pl.lit(given).str.strip_chars().replace("", None).fill_null(pl.format("\0{}", "pair"))
    return ids_of(rows.select(key).to_series())


def _components(n: int, links: Sequence[pl.DataFrame]) -> np.ndarray:
    """A number for each example, which it shares with those that a chain of keys leads to."""
    edges = pl.concat(own.select("example", to=pl.min("example").over("key")) for own in links)
    return least_linked(n, edges["example"].to_numpy(), edges["to"].to_numpy())


def _linked(ids: pl.Series, links: Links) -> pl.Series:
    """Linked groups become one, under the least of their ids, whatever the order of the file."""
    certain = [ids.to_frame("key").with_row_index("example"), *links.certain]
    group = _components(len(ids), certain)
    largest = max(_LARGEST, _LARGEST_SHARE * len(ids), np.bincount(group).max())
    for kept in range(len(links.likely), 0, -1):
        if (
            np.bincount(found := _components(len(ids), certain + links.likely[:kept])).max()
            <= largest
        ):
            group = found
            break
    return pl.DataFrame({"id": ids, "group": group}).select(pl.min("id").over("group")).to_series()


def _folds_of(ids: np.ndarray) -> np.ndarray:
    # CRC is linear, so the low bits of similar texts go together: use the well-mixed high ones.
    return np.asarray(((ids >> 31).astype(np.uint64) * 0x9E3779B97F4A7C15 >> 40) % FOLDS, np.int64)


@stage(version=3)
def gather_examples(
    out: Path, kind: Kind, pairs: list[File], label_map: File, role: str | None, field: str | None
) -> None:
    """Some shards' examples, and each shard's groups. `role` or `field` is the user's column.

    A group's id and fold come from its texts alone, so they are the same in every split.
    """
    shards, named = [with_labels(file, label_map) for file in pairs], bool(role or field)
    found = [kind.examples(shard) for shard in shards]
    if named:
        found = [
            own.with_columns(group_id=_named_groups(file, own["pair"], role, field))
            for file, own in zip(pairs, found, strict=True)
        ]
    examples = pl.concat(found)
    if (links := kind.links(shards, named)).certain:
        examples = examples.with_columns(group_id=_linked(examples["group_id"], links))
    examples = examples.with_columns(
        example=pl.int_range(pl.len()) + pl.first("pair"),
        fold=_folds_of(examples["group_id"].to_numpy()),
    )
    write(examples, out, "examples")
    starts = np.cumsum([0, *map(len, found)])
    for n, own in enumerate(found):
        rows = examples.slice(starts[n], len(own)).select("pair", "n_pairs", *_OF_GROUPS)
        write(of_each_pair(rows).select("pair", *_OF_GROUPS), out, f"groups-{n:05}")


def of_each_pair(examples: pl.DataFrame) -> pl.DataFrame:
    """Rows with `pair` and `n_pairs`, repeated for each of the example's pairs."""
    if examples["n_pairs"].max() == 1:
        return examples
    run = pl.int_ranges("pair", pl.col("pair") + pl.col("n_pairs"))
    return examples.with_columns(pair=run).explode("pair")


def add(audit: AuditBuilder) -> None:
    given, kind, tables = audit.settings.group_column, audit.kind, audit.tables
    columns = fields.named(audit.splits, given, "--group-column") if given else {}
    jobs = {}
    for split in audit.splits:
        column = columns.get(split.name)
        role = next((role for role, name in split.columns.items() if name == column), None)
        if role not in (None, "premise", "hypothesis", "pair_id"):
            raise CorpusStatsError(
                f"{column!r} holds the corpus's {role}s, so it cannot be the "
                f"{option('group_column')}. Name a column such as a document's or a writer's id."
            )
        if given and not column:
            audit.warn(
                f"{split.name!r} has no column {given!r}, so it is grouped by {kind.grouped_by}."
            )
        named = None if role == "premise" and kind.one_pair else role, None if role else column
        shards, label_map = tables.files("pairs", split.name), tables.file("label_map", split.name)
        # Examples of several pairs are numbered, and linked, across the whole split.
        batches = [[shard] for shard in shards] if kind.one_pair else [shards]
        jobs[split.name] = [gather_examples(kind, batch, label_map, *named) for batch in batches]
    audit.store_all("Grouping", jobs)


def grouped_labels(groups: list[File], ranking: File, labels: list[str]) -> pl.DataFrame:
    """pair, label (its position), group (from 0, with no gaps) and fold, for labelled pairs."""
    position = pl.col("label").cast(pl.Enum(labels)).to_physical().cast(pl.Int32)
    rows = read(ranking).select("pair", position).collect()
    found = read(groups).select("group_id", pl.col("fold").cast(pl.Int8)).collect()
    found = found if len(found) == len(rows) else found[rows["pair"]]
    group = (found["group_id"].rank("dense") - 1).cast(pl.Int32)
    return rows.with_columns(group=group, fold=found["fold"])


def folds_and_labels(files: ShardFiles, label_map: File, labels: list[str]) -> pl.DataFrame:
    """pair, example, group_id, fold and label (its position, or -1), for all of one shard."""
    position = pl.col("label").cast(pl.Enum(labels)).to_physical().cast(pl.Int64).fill_null(-1)
    label = with_labels(files["pairs"], label_map).select(position).collect()
    return read(files["groups"]).collect().hstack(label)
