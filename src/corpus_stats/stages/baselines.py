"""Held-out predictions of the four baselines.

The training split is predicted fold by fold, each by models that saw nothing of it, not even in
discovery. Every other split is predicted by models fitted on the whole training split.
"""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from corpus_stats.cues.catalogue import PAPER
from corpus_stats.cues.cue import Cue
from corpus_stats.cues.ngrams import hypothesis_ngrams
from corpus_stats.cues.shard import Shard
from corpus_stats.schema import BASELINES, PROBABILITY_PREFIX
from corpus_stats.stages.discover import FOLDS, folds_and_labels
from corpus_stats.stages.draft import Draft
from corpus_stats.stages.evaluate import stored_form
from corpus_stats.stages.find_cues import why_not
from corpus_stats.stats import linear as linear
from corpus_stats.workspace.cache import Facts, Job, Output, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.manifest import ModelInfo
from corpus_stats.workspace.tables import ShardFiles, paths, read_hits, write

if TYPE_CHECKING:
    from scipy.sparse import csr_array

#: A larger training split is thinned evenly to this many pairs, which bounds memory.
MOST_TRAINING_PAIRS = 600_000
FEWEST_TRAINING_PAIRS = 30


@dataclass(frozen=True)
class _Rows:
    """One shard, ready for the models."""

    #: pair, fold, label (a position, or -1), and a true-or-false column for each cue.
    table: pl.DataFrame
    ngrams: "csr_array"

    def fired(self, cues: list[str]) -> np.ndarray:
        columns = [self.table[f"cue {name}"].to_numpy() for name in cues]
        return np.column_stack(columns) if columns else np.zeros((len(self.table), 0), bool)


def hashed_ngrams(shard: Shard) -> "csr_array":
    """A row for each pair, of its hypothesis's unigrams and bigrams."""
    from scipy.sparse import csr_array

    ngrams = hypothesis_ngrams(shard)
    columns = (ngrams.hashes(shard) % linear.HASHED_FEATURES).astype(np.int32)[ngrams.ngram]
    return csr_array(
        (np.ones(len(columns), np.float32), (ngrams.row.astype(np.int32), columns)),
        shape=(len(shard.features), linear.HASHED_FEATURES),
    )


def _load(prepared: Output, keep: pl.Expr) -> _Rows:
    from scipy.sparse import load_npz

    table = pl.read_parquet(prepared["table"].path.read_bytes())
    kept = table.select(keep.alias("keep"))["keep"].to_numpy()
    return _Rows(table.filter(kept), load_npz(prepared["ngrams"].path)[kept])


@stage(version=1)
def prepare_baselines(
    out: Path,
    files: ShardFiles,
    label_map: File,
    labels: list[str],
    hits: list[File],
    cues: list[str],
    fold_cues: list[Cue],
) -> Facts:
    """One shard's features. `fold_cues` are the discovered cues that only some fold has."""
    from scipy.sparse import save_npz

    shard = Shard(paths(files), "")
    table = shard.features.select("pair").hstack(folds_and_labels(files, label_map, labels))
    found = [read_hits(hits).collect(), *(cue.hits(shard).drop("evidence") for cue in fold_cues)]
    by_cue = pl.concat(found).partition_by("cue", as_dict=True)
    for name in [*cues, *(cue.name for cue in fold_cues)]:
        fired = np.zeros(len(table), bool)
        if (name,) in by_cue:
            fired[by_cue[name,]["pair"].to_numpy() - table["pair"][0]] = True
        table = table.with_columns(pl.Series(f"cue {name}", fired))
    write(table, out, "table")
    save_npz(out / "ngrams.npz", hashed_ngrams(shard), compressed=False)
    return {
        "cells": sorted(table.filter(pl.col("label") >= 0).group_by("fold", "label").len().rows())
    }


@stage(version=1)
def fit_baselines(
    out: Path,
    prepared: list[Output],
    n_labels: int,
    without_fold: int,
    every: int,
    cues: dict[str, list[str]],
) -> Facts:
    """Fit on the labelled pairs outside one fold (-1 for none). `cues` are each cue model's."""
    from scipy.sparse import vstack

    # Thinned by a hash of the position: corpora often cycle through their labels in order.
    sampled = (pl.col("pair") * 2_654_435_761 % 2**32 // 2**16) % every == 0
    keep = (pl.col("label") >= 0) & (pl.col("fold") != without_fold) & sampled
    parts = [_load(shard, keep) for shard in prepared]
    rows = _Rows(pl.concat(p.table for p in parts), vstack([p.ngrams for p in parts], format="csr"))
    del parts
    labels = rows.table["label"].to_numpy()
    weights = {
        name: linear.fit_cues(rows.fired(used), labels, n_labels).weights
        for name, used in cues.items()
    }
    hashed = linear.fit_ngrams(rows.ngrams, labels, n_labels).weights
    used_rows = np.flatnonzero(hashed.any(axis=1) | (np.arange(len(hashed)) == len(hashed) - 1))
    np.savez(out / "weights.npz", rows=used_rows, hypothesis_only=hashed[used_rows], **weights)  # type: ignore[arg-type]
    return {"cues": cues}


def _probabilities(rows: _Rows, fitted: Output) -> dict[str, np.ndarray]:
    with np.load(fitted["weights"].path) as saved:
        hashed = np.zeros((linear.HASHED_FEATURES + 1, saved["hypothesis_only"].shape[1]), "f4")
        hashed[saved["rows"]] = saved["hypothesis_only"]
        by_cues = {
            name: linear.softmax(linear.Linear(saved[name]).scores(rows.fired(used)))
            for name, used in fitted.facts["cues"].items()
        }
    words = linear.one_against_rest(linear.Linear(hashed).scores(rows.ngrams))
    return {"hypothesis_only": words, **by_cues}


@stage(version=1)
def predict_baselines(
    out: Path, prepared: Output, fitted: list[Output], labels: list[str], majority: str
) -> None:
    """One shard's predictions, from one set of models or from one for each fold."""
    frames: dict[str, list[pl.DataFrame]] = {name: [] for name in BASELINES}
    for fold, models in enumerate(fitted):
        rows = _load(prepared, pl.col("fold") == fold if len(fitted) > 1 else pl.col("fold") >= 0)
        pairs = rows.table.select("pair", predicted_score=pl.lit(None, pl.Float64))
        frames["majority"].append(pairs.with_columns(predicted=pl.lit(majority)))
        for name, p in _probabilities(rows, models).items():
            columns = {PROBABILITY_PREFIX + label: p[:, i] for i, label in enumerate(labels)}
            predicted = pl.Series(labels).gather(p.argmax(axis=1))
            frames[name].append(
                pairs.with_columns(predicted=predicted).hstack(pl.DataFrame(columns))
            )
    for name, parts in frames.items():
        write(stored_form(pl.concat(parts).sort("pair")), out, name)


def add(audit: Draft) -> None:
    if not (training := audit.training):
        return
    tables, labels = audit.tables, audit.labels
    cues = {
        split: [cue for group in audit.cues for cue in group if not why_not(audit, split, cue)]
        for split in audit.labelled
    }
    names = [cue.name for cue in cues[training]]
    fold_cues = {c.name: c for fold in audit.cues_without_fold for c in fold if c.name not in names}
    prepared = {}
    for split in cues:
        more, label_map = (
            [*fold_cues.values()] * (split == training),
            tables.file("label_map", split),
        )
        jobs = (
            prepare_baselines(shard, label_map, labels, hits, names, more)
            for shard, hits in zip(tables.shards(split, "groups"), tables.hits(split), strict=True)
        )
        prepared[split] = audit.run(f"Preparing baselines for {split}", jobs)

    cells = [cell for shard in prepared[training] for cell in shard.facts["cells"]]
    n = sum(size for _, _, size in cells)
    outside = ({label for fold, label, _ in cells if fold != held} for held in range(FOLDS))
    if n < FEWEST_TRAINING_PAIRS or any(len(seen) < 2 for seen in outside):
        audit.note(
            f"No baselines were fitted: they need {FEWEST_TRAINING_PAIRS} labelled pairs, "
            "with two labels among several premises."
        )
        return

    def fit(without: int, found: list[Cue]) -> Job:
        given = [cue.name for cue in cues[training] if cue.origin != "discovered"]
        used = {
            "paper_cues": [cue.name for cue in PAPER if cue.name in names],
            "all_cues": given + [cue.name for cue in found],
        }
        every = math.ceil(n / MOST_TRAINING_PAIRS)
        return fit_baselines(prepared[training], len(labels), without, every, used)

    fits = [fit(fold, found) for fold, found in enumerate(audit.cues_without_fold)]
    fits += [fit(-1, audit.cues[-1])] * (len(cues) > 1)
    fitted = audit.run("Fitting baselines", fits)
    # Of the whole split: a label that leads outside a fold tends to trail inside it, which would
    # put this baseline below every base rate, and flatter the others.
    majority = labels[np.bincount([c[1] for c in cells], [c[2] for c in cells]).argmax()]
    for split, shards in prepared.items():
        own = fitted[:FOLDS] if split == training else fitted[FOLDS:]
        jobs = (predict_baselines(shard, own, labels, majority) for shard in shards)
        outputs = audit.run(f"Predicting {split} with the baselines", jobs)
        how = f"{FOLDS} folds grouped by premise" if split == training else f"fitted on {training}"
        for name in BASELINES:
            tables.add("predictions", split, (output[name] for output in outputs), name)
            said = f"the commonest label of {training}" if name == "majority" else how
            audit.add_model(ModelInfo(name=name, split=split, origin="baseline", how=said))
