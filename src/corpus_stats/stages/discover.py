"""Discovery's stages: count n-grams by shard, add the counts up in parts, and test them."""

import math
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.cues import discovery
from corpus_stats.cues.ngrams import ngrams_by_side, stable_hashes
from corpus_stats.cues.shard import Shard
from corpus_stats.schema import FOLDS
from corpus_stats.stages.draft import Draft
from corpus_stats.stats import ngram_tests
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import ShardFiles, paths, read, with_labels, write

_BUCKETS = 64
_SHARDS_PER_PART = 2


def folds_and_labels(files: ShardFiles, label_map: File, labels: list[str]) -> pl.DataFrame:
    """Each pair's fold, and its label's position (-1 for none)."""
    position = pl.col("label").cast(pl.Enum(labels)).to_physical().cast(pl.Int64).fill_null(-1)
    label = with_labels(files["pairs"], label_map).select(position).collect()
    return read(files["groups"]).select("fold").collect().hstack(label)


def _cell(fold: int, label: int) -> str:
    return f"n_{fold}_{label}"


def _n_both(label: int, without: int | None = None) -> pl.Expr:
    return pl.sum_horizontal(_cell(fold, label) for fold in range(FOLDS) if fold != without)


@stage(version=1)
def count_ngrams(
    out: Path, files: ShardFiles, label_map: File, labels: list[str], comparable: bool
) -> Facts:
    """One shard's count of each n-gram, by fold and label."""
    shard = Shard(paths(files), "")
    pairs = folds_and_labels(files, label_map, labels)
    fold, label = pairs["fold"].to_numpy(), pairs["label"].to_numpy()
    names = [_cell(f, i) for f in range(FOLDS) for i in range(len(labels))]
    width = len(names) + 1  # Unlabelled pairs fall into a last cell, which is dropped.
    cell = np.where(label < 0, len(names), fold * len(labels) + label)
    buckets = (stable_hashes(shard.vocabulary["lower_text"]) % _BUCKETS).astype(np.uint8)
    frames = []
    for side, found in ngrams_by_side(shard, comparable).items():
        size = len(found.first) * width
        flat = np.bincount(found.ngram * width + cell[found.row], minlength=size)
        counts = flat.astype(np.uint32).reshape(-1, width)[:, :-1]
        frames.append(
            pl.DataFrame(dict(zip(names, counts.T, strict=True)))
            .with_columns(found.texts(shard), bucket=buckets[found.first], side=pl.lit(side))
            .filter(pl.any_horizontal(pl.col(names) > 0))
        )
    # In bucket order and small row groups, so that each part reads only its own share.
    ordered = pl.concat(frames).sort("bucket", maintain_order=True)
    ordered.write_parquet(out / "counts.parquet", compression="lz4", row_group_size=20_000)
    return {"totals": np.bincount(cell, minlength=width)[:-1].tolist()}


@stage(version=1)
def add_ngrams(out: Path, counts: list[File], n_labels: int, part: int, parts: int) -> None:
    """The totals of one part of the n-grams, over all shards."""
    first, last = part * _BUCKETS // parts, (part + 1) * _BUCKETS // parts - 1
    by_label = [_n_both(label).cast(pl.Int64) for label in range(n_labels)]
    totals = (
        read(counts)
        .filter(pl.col("bucket").is_between(first, last))
        .group_by("side", "ngram", maintain_order=True)
        .agg(pl.col(r"^n_\d+_\d+$").sum())
        .with_columns(n_cue=pl.sum_horizontal(by_label), by_label=pl.concat_list(by_label))
        .collect()
    )
    write(totals, out, "ngrams")


@stage(version=2)
def judge_ngrams(
    out: Path, ngrams: list[File], totals: list[int], labels: list[str], choose: bool
) -> Facts:
    """Test each distinct pair of counts once, and choose the cues, with and without each fold."""
    by_fold = np.array(totals).reshape(FOLDS, len(labels))
    base_rates = by_fold.sum(axis=0) / by_fold.sum()
    cells = pl.concat(
        read(ngrams)
        .select("n_cue", n_both=_n_both(i).cast(pl.Int64))
        .unique()
        .with_columns(label=pl.lit(label), base_rate=pl.lit(float(base_rates[i])))
        .collect()
        for i, label in enumerate(labels)
    )
    n_tests = read(ngrams).select(pl.len()).collect().item() * len(labels)
    tests = ngram_tests.tested(cells.sort("label", "n_cue", "n_both"), n_tests)
    write(tests.drop("base_rate"), out, "ngram_tests")

    def chosen(without: int | None) -> list[tuple[str, str, str]]:
        kept = by_fold[[fold != without for fold in range(FOLDS)]].sum(axis=0).tolist()
        counts = {label: _n_both(i, without) for i, label in enumerate(labels)}
        source = read(ngrams).drop("by_label", "n_cue")
        significant = discovery.candidates(source, counts, dict(zip(labels, kept, strict=True)))
        return discovery.strongest(significant, len(labels))

    return {"chosen": [chosen(without) if choose else [] for without in (None, *range(FOLDS))]}


def add(audit: Draft) -> None:
    """Fill each split's n-gram tables, and turn the training split's strongest into cues."""
    tables, labels = audit.tables, audit.labels
    for split in audit.labelled:
        label_map, comparable = tables.file("label_map", split), audit.languages[split].comparable
        jobs = (
            count_ngrams(s, label_map, labels, comparable) for s in tables.shards(split, "groups")
        )
        counted = audit.run(f"Counting n-grams in {split}", jobs)
        counts = [output["counts"] for output in counted]
        parts = min(math.ceil(len(counts) / _SHARDS_PER_PART), _BUCKETS)
        jobs = (add_ngrams(counts, len(labels), part, parts) for part in range(parts))
        audit.store(f"Adding up n-grams in {split}", split, jobs)
        totals = np.sum([output.facts["totals"] for output in counted], axis=0).tolist()
        job = judge_ngrams(tables.files("ngrams", split), totals, labels, split == audit.training)
        (judged,) = audit.store(f"Testing n-grams in {split}", split, [job])
        if split == audit.training:
            cues = [[discovery.ngram_cue(*n) for n in found] for found in judged.facts["chosen"]]
            audit.cues.append(cues[0])
            audit.cues_without_fold = cues[1:]
