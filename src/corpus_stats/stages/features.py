"""What the linear models see of each pair. The baselines, the bits and the repairs all share it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.cues.cue import Cue
from corpus_stats.cues.ngrams import hypothesis_ngrams, stable_hashes
from corpus_stats.cues.shard import Shard
from corpus_stats.schema import SIDES
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.examples import folds_and_labels
from corpus_stats.stages.labelled import fired_matrix
from corpus_stats.stages.marks import marks
from corpus_stats.stages.matrices import OVERLAP_BINS, Features, Rows
from corpus_stats.stats.arrays import save
from corpus_stats.stats.linear import HASHED_FEATURES
from corpus_stats.workspace.cache import Facts, Job, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import ShardFiles, paths, read

_BITS = HASHED_FEATURES.bit_length() - 1
#: At most this many of the words that only the premise has are paired with as many of the
#: hypothesis's, and a premise is known by at most _MOST_WORDS. So long texts cost no more.
_MOST_PAIRED, _MOST_WORDS = (10, 6), 100


def _first(keys: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """The row and the word of ordered keys, up to `most` of each row."""
    row = keys >> _BITS
    counts = np.bincount(row)
    kept = np.arange(len(row)) - (np.cumsum(counts) - counts)[row] < most
    return row[kept], keys[kept] & HASHED_FEATURES - 1


def _sparse(
    name: str, n: int, parts: Iterable[tuple[np.ndarray, np.ndarray]]
) -> dict[str, np.ndarray]:
    """Rows and columns as the two arrays of a sparse matrix of ones."""
    keys = np.concatenate([row.astype(np.int64) << _BITS | column for row, column in parts])
    keys.sort()
    starts = np.searchsorted(keys, np.arange(n + 1) << _BITS).astype(np.int32)
    return {name: keys.astype(np.int32) & HASHED_FEATURES - 1, f"{name}_starts": starts}


def _hashed(numbers: np.ndarray, kind: int) -> np.ndarray:
    """Multiply and shift, which is as good a hash as features need."""
    product = (numbers + (kind << 2 * _BITS)).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return np.asarray(product >> 64 - _BITS).view(np.int64)


def _apart(one: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The keys that only one, and only the other, has. Both are distinct and in order."""
    at = np.searchsorted(one, other)
    shared = np.append(one, -1)[at] == other
    return np.delete(one, at[shared]), other[~shared]


def _word_features(
    shard: Shard, bins: np.ndarray, fired: np.ndarray
) -> dict[str, list[tuple[np.ndarray, np.ndarray]]]:
    """The rows and columns of each source of words."""
    n, words = len(shard.features), stable_hashes(shard.vocabulary["lower_text"])
    ngrams = hypothesis_ngrams(shard)
    hypothesis = ngrams.row, (ngrams.hashes(words) % HASHED_FEATURES)[ngrams.ngram]
    sides = []
    for side in SIDES:
        tokens = shard.side(side, "lower")
        row = tokens["pair"].to_numpy().astype(np.int64) - shard.features["pair"][0]
        keys = np.sort(row << _BITS | (words % HASHED_FEATURES)[tokens["id"].to_numpy()])
        sides.append(keys[np.diff(keys, prepend=-1) > 0])
    lost, new = _apart(*sides)
    (row, word), (new_row, new_word) = map(_first, (lost, new), _MOST_PAIRED)
    counts = np.bincount(new_row, minlength=n)
    times = counts[row]
    other = np.repeat(np.cumsum(counts)[row] - np.cumsum(times), times) + np.arange(times.sum())
    crossed = np.repeat(word, times) << _BITS | new_word[other]
    all_new_row, all_new = _first(new, _MOST_WORDS)
    cue, cue_row = np.nonzero(fired)
    contrast = (
        (np.repeat(row, times), _hashed(crossed, 1)),
        (all_new_row, _hashed(all_new, 2)),
        (row, _hashed(word, 3)),
        (np.arange(n), _hashed(bins, 4)),
        (np.arange(n), _hashed(counts, 5)),
        (cue_row, _hashed(cue.copy(), 6)),
    )
    premise = _first(sides[0], _MOST_WORDS)
    return {"hypothesis": [hypothesis], "premise": [premise], "pair": [hypothesis, *contrast]}


@dataclass(frozen=True)
class Blind:
    """What a guesser sees of an item's options, beside their words."""

    #: Every mark on their surface, and not just those that were found to tell.
    marks: File
    parts: list[File]
    #: The named cues that do not look at the question.
    cues: list[str]

    def features(
        self, table: pl.DataFrame, fired: dict[str, np.ndarray]
    ) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each cue and mark that singles an option out, in the whole corpus and in its part."""
        marks = read(self.marks).collect()
        cue, row = np.nonzero([fired[name] for name in self.cues])
        row = np.append(row, marks["pair"].to_numpy().astype(np.int64) - table["pair"][0])
        cue = np.append(cue, marks["cue"].to_physical().to_numpy().astype(int) + len(self.cues))
        example = table["example"].to_numpy()
        alone = pl.DataFrame({"example": example[row], "cue": cue}).is_unique().to_numpy()
        row, cue = row[alone], cue[alone]
        n_options = table.select(pl.len().over("example")).to_series().to_numpy().astype(np.int64)
        found = [(row, _hashed(cue, 7)), (np.arange(len(table)), _hashed(n_options, 8))]
        if self.parts:
            parts = stable_hashes(read(self.parts).collect()["part"]) % HASHED_FEATURES
            found.append((row, _hashed(parts[example[row]].astype(np.int64) << _BITS | cue, 9)))
        return found


@stage(version=7)
def prepare_baselines(
    out: Path,
    files: ShardFiles,
    label_map: File,
    labels: list[str],
    hits: list[File],
    named: list[str],
    discovered: list[str],
    fold_cues: list[Cue],
    blind: Blind | None,
) -> Facts:
    """One shard's features. `fold_cues` are the discovered cues that only some fold has."""
    shard, table = Shard(paths(files), ""), folds_and_labels(files, label_map, labels)
    fired = fired_matrix(hits, [*named, *discovered], table["pair"][0], len(table))
    columns = dict(zip([*named, *discovered], fired, strict=True))
    for cue in fold_cues:
        columns[cue.name] = np.isin(table["pair"], cue.hits(shard)["pair"])
    rate = shard.features["overlap"] * OVERLAP_BINS
    bins = rate.floor().clip(0, OVERLAP_BINS - 1).fill_null(OVERLAP_BINS).cast(pl.Int64).to_numpy()
    sources = _word_features(shard, bins, fired[: len(named)])
    if blind:
        sources["blind"] = [*sources["hypothesis"], *blind.features(table, columns)]
    arrays = {f"row_{name}": table[name].to_numpy() for name in Rows._fields}
    arrays |= {"overlap": bins, "fired": np.reshape([*columns.values()], (-1, len(table))) > 0}
    while sources:
        name, parts = sources.popitem()
        arrays |= _sparse(name, len(table), parts)
    save(out / "features.bin", arrays)
    cells = table.filter(pl.col("label") >= 0).group_by("fold", "label").len()
    span = table["pair"][0], table["pair"][-1] + 1
    return {
        "cells": sorted(cells.rows()),
        "size": len(arrays["hypothesis"]),
        "pairs": span,
        "cues": [*columns],
    }


def cue_names(audit: AuditBuilder, *origins: str) -> list[str]:
    """The cues of these origins that the training split has."""
    cues = read(audit.tables.file("cues", str(audit.training)))
    wanted = cues.filter(pl.col("unavailable_because").is_null(), pl.col("origin").is_in(origins))
    return wanted.collect()["cue"].to_list()


def named_cues(audit: AuditBuilder) -> list[str]:
    return cue_names(audit, "paper", "built-in", "user")


def _jobs(audit: AuditBuilder, splits: Sequence[str]) -> dict[str, list[Job]]:
    tables, named, jobs = audit.tables, named_cues(audit), {}
    discovered = cue_names(audit, "discovered", "surface")
    by_fold = {c.name: c for f in audit.cues_without_fold for c in f if c.name not in discovered}
    marked = marks(audit) if "blind_guesser" in audit.kind.baselines else {}
    for split in splits:
        label_map, shards = tables.file("label_map", split), tables.shards(split, "groups")
        more = [*by_fold.values()] if split == audit.training else []
        blind: list[Blind | None] = [None] * len(shards)
        if marked:
            cues = read(tables.file("cues", split)).filter("compares_sides").collect()["cue"]
            seen = [name for name in named if name not in cues]
            blind = [Blind(own, tables.files("parts", split), seen) for own in marked[split]]
        jobs[split] = [
            prepare_baselines(shard, label_map, audit.labels, hits, named, discovered, more, own)
            for shard, hits, own in zip(shards, tables.hits(split), blind, strict=True)
        ]
    return jobs


def first_jobs(audit: AuditBuilder) -> list[Job]:
    """Those that a full run will need for its training split."""
    split, needed = audit.training, audit.kind.baselines and not audit.settings.quick
    return _jobs(audit, [split])[split] if split and needed else []


def prepared(audit: AuditBuilder) -> dict[str, Features]:
    """The features of each labelled split. They are cached, so any stage or command may ask."""
    found = audit.run_all("Preparing the features", _jobs(audit, audit.labelled))
    return {split: Features(shards) for split, shards in found.items()}
