"""Discovery: count n-grams by shard, add the counts up in parts, and test them.

Counts are kept only where they are not zero, so that many labels cost little. A cell is one label
in one fold: baselines are scored by fold, and need the cues that would be found without each.
"""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from corpus_stats.cues import discovery
from corpus_stats.cues.ngrams import Ngrams, ngrams_by_side, stable_ids
from corpus_stats.cues.shard import Shard
from corpus_stats.schema import FEW_PAIRS, FOLDS
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.examples import folds_and_labels, grouped_labels
from corpus_stats.stats import groups, ngram_tests
from corpus_stats.text.ragged import Ragged
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import ShardFiles, by_name, paths, read, write

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_SIDES = ("premise", "hypothesis", "hypothesis_new")
#: An n-gram's key starts with its bucket, and each part adds up a range of buckets. It ends with
#: two bits for the side, which are 0 in the table of texts.
_BUCKET_BITS = 8
#: About as many counts as one part holds in memory.
_COUNTS_IN_A_PART = 4_000_000
#: Groups are counted only if they can raise some n-gram's variance by this share.
_WORTH_COUNTING = 0.02


@stage(version=2)
def correlate_labels(out: Path, group_files: list[File], ranking: File, labels: list[str]) -> Facts:
    rows = grouped_labels(group_files, ranking, labels)
    group = rows["group"].to_numpy()
    found = groups.label_correlations(rows["label"].to_numpy(), group, len(labels))
    matters = found.max() * (np.bincount(group).max() - 1) >= _WORTH_COUNTING
    return {"correlations": (found.round(9) * matters).tolist()}


def _tallied(found: Ngrams, of_row: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each n-gram, each value of `of_row` that it occurs with, and how often. -1 is left out."""
    bits = int(of_row.max()).bit_length()
    # Half the width sorts in half the time.
    width: type = np.int32 if len(found.first) << bits < 2**31 else np.int64
    value: np.ndarray = of_row.astype(width).take(found.row)
    codes = found.ngram.astype(width) << bits | value
    codes, counts = np.unique(codes, return_counts=True)
    codes, counts = codes[codes >= 0], counts[codes >= 0].astype(np.uint32)
    return codes >> bits, codes & (1 << bits) - 1, counts


@stage(version=4)
def count_ngrams(
    out: Path,
    files: ShardFiles,
    label_map: File,
    labels: list[str],
    comparable: bool,
    by_group: bool,
) -> Facts:
    """One shard's n-grams: their texts, their counts by cell and, if asked, by group."""
    shard, pairs = Shard(paths(files), ""), folds_and_labels(files, label_map, labels)
    fold, label = pairs["fold"].to_numpy(), pairs["label"].to_numpy()
    cell = np.where(label < 0, -1, fold * len(labels) + label)
    group_ids, group = np.unique(pairs["group_id"].to_numpy(), return_inverse=True)
    words = stable_ids(shard.vocabulary["word_text"])
    tables: dict[str, list[pl.DataFrame]] = {"texts": [], "cells": [], "members": []}
    for side, found in ngrams_by_side(shard, comparable).items():
        keys = found.keys(words) >> 2 << 2
        if side != "hypothesis_new":  # Whose n-grams are all the hypothesis's too.
            tables["texts"].append(pl.DataFrame({"key": keys, "ngram": found.texts(shard)}))
        keys = keys | _SIDES.index(side)
        ngram, where, n = _tallied(found, cell)
        tables["cells"].append(
            pl.DataFrame({"key": keys[ngram], "cell": where.astype("u2"), "n": n})
        )
        if by_group:
            ngram, where, n = _tallied(found, np.where(label < 0, -1, group))
            members = {"key": keys[ngram], "group_id": group_ids[where], "n": n}
            tables["members"].append(pl.DataFrame(members))
    size = 0
    for name, frames in tables.items():
        if frames:
            # In bucket order and small row groups, so that each part reads only its own share.
            frame = pl.concat(frames, rechunk=True)
            bucket = (frame["key"].to_numpy() >> 64 - _BUCKET_BITS).astype(np.uint8)
            ordered = frame[np.argsort(bucket, kind="stable")]
            ordered.write_parquet(out / f"{name}.parquet", compression="lz4", row_group_size=50_000)
            size += len(frame)
    totals = np.bincount(cell[cell >= 0], minlength=FOLDS * len(labels))
    return {"totals": totals.tolist(), "size": size}


def _texts_of(keys: np.ndarray, texts: pl.DataFrame) -> pl.Series:
    """The text of each key. Shards repeat one another's, and a join would first drop the copies."""
    known = texts["key"].to_numpy()
    order = np.argsort(known)
    return texts["ngram"].gather(order[np.searchsorted(known[order], keys >> 2 << 2)])


def _listed(counts: "csr_array", first: int) -> dict[str, pl.Series]:
    """Each row's positions that have a count, numbered from `first`, and those counts."""
    counts.sum_duplicates()
    flat = {"positions": counts.indices.astype(np.int64) + first, "counts": counts.data}
    return {name: Ragged(values, np.diff(counts.indptr)).lists() for name, values in flat.items()}


@stage(version=3)
def add_ngrams(
    out: Path, counted: dict[str, list[File]], n_labels: int, part: int, parts: int
) -> Facts:
    """The totals of one part of the n-grams, over all shards; and the common ones' cells."""
    from scipy.sparse import csr_array

    first, end = ((p << _BUCKET_BITS) // parts << 64 - _BUCKET_BITS for p in (part, part + 1))
    own = pl.col("key").is_between(pl.lit(first, pl.UInt64), pl.lit(end - 1, pl.UInt64))
    cells = read(counted["cells"]).filter(own).collect()
    order = np.argsort(cells["key"].to_numpy())
    key, cell, n = (cells[name].to_numpy().take(order) for name in ("key", "cell", "n"))
    starts = np.flatnonzero(np.append(True, key[1:] != key[:-1])[: len(key)])

    def by_ngram(columns: np.ndarray, width: int) -> "csr_array":
        """The counts of the shards, which are not yet added up."""
        parts = (n.astype(np.int64), columns.astype(np.int32), np.append(starts, len(key)))
        return csr_array(parts, shape=(len(starts), width))

    by_fold = by_ngram(cell // n_labels, FOLDS).toarray()
    lists = _listed(by_ngram(cell % n_labels, n_labels), first=1)
    ngrams = (
        pl.DataFrame({"key": key[starts], "n_cue": by_fold.sum(axis=1), **lists})
        .lazy()
        .with_columns(ngram=_texts_of(key[starts], read(counted["texts"]).filter(own).collect()))
        .with_columns(side=pl.lit(pl.Series(_SIDES)).gather(pl.col("key") & 3), n_squared="n_cue")
    )
    if "members" in counted:
        in_group = read(counted["members"]).filter(own).group_by("key", "group_id").agg(pl.sum("n"))
        squares = in_group.group_by("key").agg(n_squared=pl.col("n").cast(pl.Int64).pow(2).sum())
        ngrams = ngrams.drop("n_squared").join(squares, on="key", maintain_order="left")
    table = ngrams.select("side", "ngram", "n_cue", "n_squared", *lists).collect()
    write(table, out, "ngrams")

    n_cue = table["n_cue"].to_numpy()
    by_cell = _listed(by_ngram(cell, FOLDS * n_labels)[n_cue >= FEW_PAIRS], first=0)
    write(table.filter(n_cue >= FEW_PAIRS).with_columns(**by_cell), out, "common")
    return {"seen": [len(table), *(by_fold < n_cue[:, None]).sum(axis=0).tolist()]}


@stage(version=4)
def judge_ngrams(
    out: Path,
    added: dict[str, list[File]],
    totals: list[int],
    seen: list[int],
    labels: list[str],
    correlations: list[float],
    n_splits: int,
) -> Facts:
    """Test each distinct set of counts once. With the common n-grams' cells, choose the cues.

    `seen` is how many n-grams there are: in all, and then without each fold. The
    tests of `n_splits` splits are corrected together.
    """
    by_fold = np.array(totals).reshape(FOLDS, len(labels))
    correlation = pl.lit(pl.Series(correlations)).gather(pl.col("label"))
    effect = groups.design_effect(pl.col("n_cue"), pl.col("n_squared"), correlation)

    def with_rates(cells: pl.LazyFrame, counts: np.ndarray) -> pl.DataFrame:
        rates, names = pl.Series(counts / max(counts.sum(), 1)), pl.Series(labels)
        found = cells.collect()
        return found.with_columns(base_rate=rates[found["label"]], label=names[found["label"]])

    sizes = ("n_cue", "n_squared")
    listed = read(added["ngrams"]).select(*sizes, label="positions", n_both="counts")
    listed = (
        listed.explode("label", "n_both")
        .unique()
        .with_columns(pl.col("label") - 1)
        .collect()
        .lazy()
    )
    absent = (
        listed.select(sizes).unique().join(pl.LazyFrame({"label": range(len(labels))}), how="cross")
    )
    cells = pl.concat([listed, absent.with_columns(n_both=pl.lit(0, pl.Int64))])
    cells = cells.with_columns(design_effect=effect).sort("label", *sizes, "n_both")
    tests = ngram_tests.tested(
        with_rates(cells, by_fold.sum(axis=0)), seen[0] * len(labels) * n_splits
    )
    write(tests.drop("base_rate"), out, "ngram_tests")

    if "common" not in added:
        return {"chosen": []}
    common = read(added["common"]).collect()
    ngram = np.repeat(np.arange(len(common)), common["counts"].list.len())
    lists = ("positions", "counts")
    position, n = (common[name].explode().drop_nulls().to_numpy() for name in lists)
    fold, label = np.divmod(position, len(labels))
    common = common.drop(lists)
    _, first, cell = np.unique(ngram * len(labels) + label, True, True)

    def chosen(without: int) -> list[tuple[str, str, str]]:
        kept, counts = by_fold[np.arange(FOLDS) != without].sum(axis=0), n * (fold != without)
        n_both, n_cue = np.bincount(cell, counts), np.bincount(ngram, counts)[ngram[first]]
        # Most n-grams are nowhere near significance, and are spared the exact test.
        rate = (kept / max(kept.sum(), 1))[label[first]]
        n_tests = seen[without + 1] * len(labels)
        near = ngram_tests.may_pass(n_both, n_cue, rate, n_tests)
        # The design effect is that of the whole split.
        cells = (
            common[ngram[first[near]]]
            .with_columns(label=label[first[near]])
            .with_columns(design_effect=effect)
            .with_columns(n_both=n_both[near], n_cue=n_cue[near])
        )
        significant = discovery.candidates(with_rates(cells.lazy(), kept), n_tests)
        return discovery.strongest(significant, len(labels))

    return {"chosen": [chosen(without) for without in range(-1, FOLDS)]}


def add(audit: AuditBuilder) -> None:
    """Fill each split's n-gram tables, and turn the training split's strongest into cues."""
    tables, labels, counting, adding, judging = audit.tables, audit.labels, {}, {}, {}
    weighing = {
        split: [
            correlate_labels(tables.files("groups", split), tables.file("ranking", split), labels)
        ]
        for split in audit.labelled
    }
    correlations = {
        split: output.facts["correlations"]
        for split, (output,) in audit.run_all("Weighing the groups", weighing).items()
    }
    for split, own in correlations.items():
        label_map, comparable = tables.file("label_map", split), audit.languages[split].comparable
        comparable &= bool(audit.kind.sides.premise)  # Or every word would count as new.
        counting[split] = [
            count_ngrams(shard, label_map, labels, comparable, any(own))
            for shard in tables.shards(split, "groups")
        ]
    counted = audit.run_all("Counting n-grams", counting)
    for split, outputs in counted.items():
        size = sum(output.facts["size"] for output in outputs)
        # A power of two shares out evenly among buckets, and among cores.
        parts = 2 ** min((size // _COUNTS_IN_A_PART).bit_length(), _BUCKET_BITS)
        adding[split] = [add_ngrams(by_name(outputs), len(labels), n, parts) for n in range(parts)]
    for split, added in audit.run_all("Adding up n-grams", adding).items():
        files = by_name(added)
        tables.add("ngrams", split, files["ngrams"])
        if split != audit.training:
            del files["common"]
        totals = np.sum([output.facts["totals"] for output in counted[split]], axis=0).tolist()
        seen = np.sum([output.facts["seen"] for output in added], axis=0).tolist()
        together = audit.splits_tested_with(split)
        judging[split] = [judge_ngrams(files, totals, seen, labels, correlations[split], together)]
    cue_of = partial(discovery.ngram_cue, sides=audit.kind.sides)
    for (judged,) in audit.store_all("Testing n-grams", judging).values():
        if cues := [[cue_of(*ngram) for ngram in found] for found in judged.facts["chosen"]]:
            audit.cues.append(cues[0])
            audit.cues_without_fold = [*cues[1:], cues[0]]
