"""The `filtered` subset of a split, and what filtering did to a hypothesis-only model."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse

from corpus_stats.cues.ngrams import ngrams_by_side
from corpus_stats.cues.shard import Shard
from corpus_stats.messages import log, progress
from corpus_stats.schema import FOLDS
from corpus_stats.stages import groups
from corpus_stats.stages.draft import Draft
from corpus_stats.stages.features import Features, prepared
from corpus_stats.stats import linear
from corpus_stats.stats.filtering import filter_pairs
from corpus_stats.workspace.manifest import Manifest
from corpus_stats.workspace.runner import Runner
from corpus_stats.workspace.tables import Tables, paths, read


@dataclass(frozen=True)
class Filtered:
    pairs: pl.Series
    #: What changed, in sentences.
    summary: list[str]


@dataclass(frozen=True)
class _Labelled:
    """A split's labelled pairs: pair, fold and label (a position), and their hypotheses."""

    table: pl.DataFrame
    hypotheses: sparse.csr_array

    @property
    def labels(self) -> np.ndarray:
        return self.table["label"].to_numpy()


def _labelled(split: Features) -> _Labelled:
    has_label = pl.col("label") >= 0
    return _Labelled(split.table(has_label), split.matrix("hypothesis", has_label))


def _ngram_matrix(tables: Tables, split: str, least: int) -> sparse.csr_array:
    """All pairs by the n-grams, on each side, that at least `least` labelled pairs have."""
    common = read(tables.files("ngrams", split)).filter(pl.col("n_cue") >= least)
    columns = common.select("side", "ngram").sort("side", "ngram").with_row_index("i").collect()
    blocks = []
    for files in tables.shards(split):
        shard = Shard(paths(files), "")
        block = sparse.csr_array((len(shard.features), len(columns)), dtype=np.int8)
        for side, found in ngrams_by_side(shard, compare_sides=True).items():
            known = found.texts(shard).to_frame()
            known = known.join(
                columns.filter(side=side), on="ngram", how="left", maintain_order="left"
            )
            column = known["i"].cast(pl.Int32).fill_null(-1).to_numpy()[found.ngram]
            cells = (found.row[column >= 0].astype(np.int32), column[column >= 0])
            block += sparse.csr_array((np.ones(len(cells[0]), np.int8), cells), shape=block.shape)
        blocks.append(block)
    return sparse.vstack(blocks, "csr")


def _accuracy(train: _Labelled, keep: np.ndarray, test: _Labelled | None, n_labels: int) -> str:
    """Of a hypothesis-only model of the kept pairs: on `test`, else on every pair by folds."""
    folds, everything = train.table["fold"].to_numpy(), slice(None)
    rounds = (
        [(keep, test, everything)]
        if test
        else [(keep & (folds != fold), train, folds == fold) for fold in range(FOLDS)]
    )
    right = []
    for rows, tested, held_out in rounds:
        if len(np.unique(train.labels[rows])) < 2:
            return "undefined"
        model = linear.fit(train.hypotheses[rows], train.labels[rows], n_labels)
        guesses = model.log_probabilities(tested.hypotheses[held_out]).argmax(axis=1)
        right.append(guesses == tested.labels[held_out])
    return f"{np.concatenate(right).mean():.1%}"


def filtered(
    tables: Tables, manifest: Manifest, split: str, max_z: float, min_keep: float
) -> Filtered:
    audit = Draft.reopened(manifest, Runner(tables.workspace))
    groups.add(audit)  # A result of version 0.1 has none.
    features = prepared(audit)
    train, n_labels = _labelled(features[split]), len(manifest.labels)
    # Rarer n-grams cannot reach max_z, even if the rarest label's share falls to a quarter.
    rarest = np.bincount(train.labels)[np.unique(train.labels)].min() / len(train.labels) / 4
    least = int(max_z**2 * rarest / (1 - rarest))
    ngrams = _ngram_matrix(tables, split, max(least, 1))[train.table["pair"].to_numpy()]
    with progress("Removing pairs") as advance:
        keep, before, after = filter_pairs(ngrams, train.labels, max_z, min_keep, advance)

    had, has = (
        np.bincount(rows, minlength=n_labels) for rows in (train.labels, train.labels[keep])
    )
    for label, n, left in zip(manifest.labels, had, has, strict=True):
        if left < n / 2:
            log.warning(
                "Only %s of %s %s pairs are left, since most of them carry a strong cue. A higher "
                "--max-z keeps more.",
                f"{left:,}",
                f"{n:,}",
                label,
            )

    others = [s.name for s in manifest.splits if s.labelled and s.name != split]
    held_out = "test" if "test" in others else next(iter(others), None)
    test = _labelled(features[held_out]) if held_out else None
    at_random = np.random.default_rng(0).permutation(keep)
    whole, kept, control = (
        _accuracy(train, rows, test, n_labels) for rows in (np.ones_like(keep), keep, at_random)
    )
    stopped = f" It stopped at --min-keep {min_keep:g}, above --max-z." if after > max_z else ""
    return Filtered(
        train.table["pair"].filter(keep).cast(pl.Int64),
        [
            f"Largest z: {before:.1f} before, {after:.1f} after.{stopped}",
            f"Hypothesis-only accuracy on {held_out or 'all the original pairs, by folds'}: "
            f"{whole} before, {kept} after, and {control} for a random subset of the same size.",
        ],
    )
