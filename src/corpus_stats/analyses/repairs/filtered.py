"""The `filtered` subset of a split: without the pairs that carry the strongest n-grams."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy import sparse

from corpus_stats.analyses.repairs.split import Split
from corpus_stats.cues.ngrams import Ngrams, ngrams_by_side
from corpus_stats.cues.shard import Shard
from corpus_stats.messages import log, progress
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stats.filtering import filter_pairs
from corpus_stats.workspace.tables import Tables, paths, read


def _ngram_matrix(tables: Tables, split: Split, least: int) -> sparse.csr_array:
    """Labelled pairs by the n-grams, on each side, that at least `least` of them have."""
    new = read(tables.files("ngrams", split.name)).filter(side="hypothesis_new")
    comparable = not new.head(1).collect().is_empty()
    shards = tables.shards(split.name)

    def found_in(shard: Shard) -> Iterator[tuple[Ngrams, pl.DataFrame]]:
        # Of tokens in lower case, where discovery's stored counts are of words.
        for side, found in ngrams_by_side(shard, comparable, form="lower").items():
            yield found, found.texts(shard).to_frame().with_columns(side=pl.lit(side))

    counts = []
    for shard in (Shard(paths(files), "") for files in shards):
        labelled = np.isin(shard.features["pair"].to_numpy(), split.pair)
        for found, texts in found_in(shard):
            n = np.bincount(found.ngram[labelled[found.row]], minlength=len(texts))
            counts.append(texts.with_columns(n=n))
    common = pl.concat(counts).group_by("side", "ngram").agg(pl.sum("n"))
    columns = common.filter(pl.col("n") >= least).sort("side", "ngram").with_row_index("i")
    blocks = []
    for shard in (Shard(paths(files), "") for files in shards):
        block = sparse.csr_array((len(shard.features), len(columns)), dtype=np.int8)
        for found, texts in found_in(shard):
            known = texts.join(columns, on=["side", "ngram"], how="left", maintain_order="left")
            column = known["i"].cast(pl.Int32).fill_null(-1).to_numpy()[found.ngram]
            cells = (found.row[column >= 0].astype(np.int32), column[column >= 0])
            block += sparse.csr_array((np.ones(len(cells[0]), np.int8), cells), shape=block.shape)
        blocks.append(block)
    return sparse.vstack(blocks, "csr")[split.pair]


def filtered(
    audit: AuditBuilder, split: Split, max_z: float, min_keep: float
) -> tuple[np.ndarray, str]:
    """Which pairs to keep, and a sentence on how far the filter got."""
    labels = split.rows.labels
    # Rarer n-grams cannot reach max_z, even if the rarest label's share falls to a quarter.
    rarest = np.bincount(labels)[np.unique(labels)].min() / len(labels) / 4
    ngrams = _ngram_matrix(audit.tables, split, max(int(max_z**2 * rarest / (1 - rarest)), 1))
    with progress("Removing pairs") as advance:
        keep, before, after = filter_pairs(ngrams, labels, max_z, min_keep, advance)

    had, has = (np.bincount(rows, minlength=len(audit.labels)) for rows in (labels, labels[keep]))
    for label, n, left in zip(audit.labels, had, has, strict=True):
        if left < n / 2:
            log.warning(
                "Only %s of %s %s pairs are left, since most of them carry a strong cue. A higher "
                "--max-z keeps more, and --subset balanced keeps each label's share.",
                f"{left:,}",
                f"{n:,}",
                label,
            )
    stopped = f" It stopped at --min-keep {min_keep:g}, above --max-z." if after > max_z else ""
    return keep, f"Largest z: {before:.1f} before, {after:.1f} after.{stopped}"
