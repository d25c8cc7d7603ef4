"""Counts by subset, cue and label, reduced a shard at a time. The views turn them into rates."""

from pathlib import Path

import polars as pl

from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, read_hits, write


@stage(version=1)
def count(out: Path, features: File, hits: list[File], ranking: File, subsets: File) -> None:
    """One shard's gold labels, by subset and cue. The rows with no cue count all pairs."""
    pair = read(features).select("pair").collect()["pair"]
    own = read(ranking).filter(pl.col("pair").is_between(pair[0], pair[-1]))
    pairs = own.select("pair", "rank", gold=pl.col("label").cast(pl.String)).collect().lazy()
    everyone = pairs.with_columns(cue=pl.lit(None, pl.String))
    rows = pl.concat([everyone, pairs.join(read_hits(hits), on="pair")]).collect()
    counts = (
        (rows if top is None else rows.filter(pl.col("rank") <= top))
        .group_by("cue", "gold")
        .agg(n=pl.len().cast(pl.Int64))
        .with_columns(subset=pl.lit(subset))
        for subset, top in read(subsets).select("subset", "top").collect().iter_rows()
    )
    write(pl.concat(counts).sort("subset", "cue", "gold"), out, "counts")


def add(audit: AuditBuilder) -> None:
    tables, jobs = audit.tables, {}
    for split in (split.name for split in audit.splits):
        ranking, subsets = tables.file("ranking", split), tables.file("subsets", split)
        shards = zip(tables.files("features", split), tables.hits(split), strict=True)
        jobs[split] = [count(features, hits, ranking, subsets) for features, hits in shards]
    audit.store_all("Counting", jobs)
