"""Which options make each item, and which items repeat each other's texts and so share a fold."""

from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.cues import options as option_cues
from corpus_stats.cues.ngrams import mixed, stable_ids
from corpus_stats.kinds import CORRECT
from corpus_stats.stages import groups
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, with_labels, write

#: A text is a stock phrase, such as "yes", if more items have it than both of these allow.
_STOCK_ITEMS, _STOCK_SHARE = 10, 0.02
#: Chains of repeated texts may put no more than this share of the items into one fold's cluster.
_LARGEST_CLUSTER = 0.1


def _ids(texts: pl.Series) -> np.ndarray:
    plain = texts.str.to_lowercase().str.replace_all(r"\s+", " ").str.strip_chars()
    return stable_ids(plain).astype(np.int64)


def _rows(pairs: File, label_map: File) -> pl.DataFrame:
    rows = with_labels(pairs, label_map).drop("metadata", "record").collect()
    first = rows["option"] == 0
    return rows.select(
        "pair",
        "pair_id",
        "option",
        right=pl.col("label") == CORRECT,
        question=pl.Series(_ids(rows["premise"].filter(first))).gather(first.cum_sum() - 1),
        text=_ids(rows["hypothesis"]),
        exact=pl.col("hypothesis").str.strip_chars().hash(),
    )


def _linked(n: int, links: list[pl.DataFrame]) -> np.ndarray:
    """A number for each item, which it shares with those that a chain of keys leads to."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    edges = pl.concat(own.select("item", to=pl.col("item").min().over("key")) for own in links)
    graph = coo_array((np.ones(len(edges), bool), (edges["item"], edges["to"])), shape=(n, n))
    return np.asarray(connected_components(graph, directed=False)[1], np.int64)


def _clusters(rows: pl.DataFrame, items: pl.DataFrame) -> np.ndarray:
    """Items that share a group, a question, all their options, or one option."""
    n = len(items)
    stock = pl.len().over("key") > max(_STOCK_ITEMS, _STOCK_SHARE * n)
    keys = [(items, "question"), (items, "texts"), (rows, "text")]
    links = [frame.select("item", key=key).unique().filter(~stock) for frame, key in keys]
    while True:
        cluster = _linked(n, [items.select("item", key="group_id"), *links])
        if not links or np.bincount(cluster).max() <= max(_STOCK_ITEMS, _LARGEST_CLUSTER * n):
            return cluster
        links.pop()


@stage(version=1)
def gather_items(out: Path, pairs: list[File], label_map: File, given: list[File]) -> Facts:
    """The split's items and options, and each shard's groups. `given` are the user's groups."""
    shards = [_rows(shard, label_map) for shard in pairs]
    rows = pl.concat(shards).with_columns(item=(pl.col("option") == 0).cum_sum().cast(pl.Int64) - 1)
    rows = rows.with_columns(
        group_id=read(given).select("group_id").collect().to_series() if given else pl.col("item"),
        texts=pl.Series(mixed(rows["text"].to_numpy()) >> 16).cast(pl.Int64),
    )
    rows, right = rows.with_columns(pl.first("group_id").over("item")), pl.col("right")
    items = rows.group_by("item", maintain_order=True).agg(
        pl.first("question", "group_id"),
        pl.sum("texts"),
        item_id=pl.first("pair_id"),
        first_pair=pl.first("pair"),
        n_options=pl.len().cast(pl.Int64),
        n_right=pl.when(right.count() > 0).then(right.sum()).cast(pl.Int64),
        answer=pl.when(right.sum() == 1).then(right.arg_max()).cast(pl.Int64),
        repeats=pl.col("exact").n_unique() < pl.len(),
    )
    # A fold comes from the texts, so that it does not depend on the order of the file.
    least = (pl.col("texts") ^ pl.col("question")).min().over("cluster")
    items = items.with_columns(cluster=_clusters(rows, items))
    items = items.with_columns(
        fold=groups.folds_of(items.select(least).to_series().to_numpy()),
        shares_cluster=pl.col("cluster").is_duplicated(),
    )
    write(
        items.drop("question", "texts", "group_id", "cluster", "fold", "shares_cluster"),
        out,
        "items",
    )
    about = items.select("n_options", "n_right", "cluster", "shares_cluster", "fold")[rows["item"]]
    rows = rows.select("pair", "item", "option", "right", "group_id").hstack(about)
    write(
        rows.drop("group_id").with_columns(chance=pl.col("n_right") / pl.col("n_options")),
        out,
        "options",
    )
    starts = np.cumsum([0, *map(len, shards)])
    for n, shard in enumerate(shards):
        write(rows.slice(starts[n], len(shard)).select("pair", "group_id", "fold"), out, str(n))
    return {"most_options": int(rows["option"].to_numpy().max()) + 1}


def add(audit: AuditBuilder) -> None:
    tables, most = audit.tables, 0
    if audit.settings.group_column:
        groups.add(audit)
    given = {split.name: tables.files("groups", split.name) for split in audit.splits}
    tables.drop("groups")
    for split, files in given.items():
        pairs = tables.files("pairs", split)
        job = gather_items(pairs, tables.file("label_map", split), files)
        (output,) = audit.run(f"Gathering the items of {split}", [job])
        tables.add("groups", split, (output[str(n)] for n in range(len(pairs))))
        for table in ("items", "options"):
            tables.add(table, split, [output[table]])
        most = max(most, output.facts["most_options"])
    taken = {cue.name for group in audit.cues for cue in group}
    positions = map(option_cues.position_cue, range(min(most, option_cues.MOST_POSITIONS)))
    audit.cues.append([cue for cue in positions if cue.name not in taken])
