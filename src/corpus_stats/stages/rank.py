"""The overlap ranking and its top subsets. It needs a whole split, but only three columns."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.schema import ALL
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, with_labels, write

DEFAULT_TOPS = (10_000, 1_000, 100)


def subset_sizes(tops: Sequence[str], n_labelled: int) -> dict[str, int]:
    """Each subset's name, and its last rank."""
    if not tops:
        return {f"top_{top}": top for top in DEFAULT_TOPS if top < n_labelled}
    sizes = {}
    for top in tops:
        if top.endswith("%"):
            share = Decimal(top[:-1]) * n_labelled / 100
            sizes[f"top_{top[:-1]}pct"] = max(1, int(share.to_integral_value(ROUND_HALF_UP)))
        else:
            sizes[f"top_{top}"] = int(top)
    return sizes


@stage(version=1)
def rank(
    out: Path,
    pairs: list[File],
    features: list[File],
    label_map: File,
    labels: list[str],
    tops: tuple[str, ...],
) -> None:
    """Rank the labelled pairs by overlap, ties in file order."""
    frame = pl.concat(
        read(shard_features)
        .select("pair", "overlap")
        .collect()
        .hstack(with_labels(shard, label_map).select("label").collect())
        .drop_nulls("label")
        .cast({"label": pl.Enum(labels)})
        for shard, shard_features in zip(pairs, features, strict=True)
    )
    overlap = frame["overlap"].to_numpy()
    n_ranked = frame["overlap"].count()
    order = np.argsort(-overlap, kind="stable")[:n_ranked]  # Undefined rates sort last.
    ranks = np.zeros(len(frame), np.int64)
    ranks[order] = np.arange(1, n_ranked + 1)
    write(frame.with_columns(rank=pl.Series(ranks).replace(0, None)), out, "ranking")

    rows: list[tuple[object, ...]] = [(ALL, None, len(frame), None, None, None)]
    for name, top in subset_sizes(tops, len(frame)).items() if n_ranked else ():
        n = min(top, n_ranked)
        cut = float(overlap[order[n - 1]])
        rows.append(
            (name, top, n, cut, int((overlap == cut).sum()), n - int((overlap > cut).sum()))
        )
    schema = {
        "subset": pl.String,
        "top": pl.Int64,
        "n": pl.Int64,
        "lowest_overlap": pl.Float64,
        "n_tied": pl.Int64,
        "n_tied_inside": pl.Int64,
    }
    write(pl.DataFrame(rows, schema=schema, orient="row"), out, "subsets")


def add(audit: AuditBuilder) -> None:
    jobs = {}
    for split in (split.name for split in audit.splits):
        pairs, features = (audit.tables.files(table, split) for table in ("pairs", "features"))
        label_map = audit.tables.file("label_map", split)
        jobs[split] = [rank(pairs, features, label_map, audit.labels, audit.settings.top)]
    audit.store_all("Ranking", jobs)
