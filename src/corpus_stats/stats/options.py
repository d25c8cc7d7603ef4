"""Tests over items with options, in which a guess is right with a chance that the item sets."""

import numpy as np
import polars as pl

from corpus_stats.schema import FEW_PAIRS
from corpus_stats.stats import groups, ngram_tests


def against_chance(rows: pl.DataFrame, by: str) -> pl.DataFrame:
    """`by`, n, k, chance, design_effect and a two-sided p_value, from right, chance and cluster.

    The test is the exact binomial at the mean chance, which errs on the safe side where chances
    differ. Its counts are divided by how far the rows of one cluster go together.
    """
    surprise, chance = pl.col("right").cast(pl.Float64) - pl.col("chance"), pl.col("chance")
    totals = rows.group_by(by).agg(
        n=pl.len().cast(pl.Int64),
        k=pl.col("right").cast(pl.Float64).sum().round(9),
        chance=chance.mean().round(12),
        variance=(chance * (1 - chance)).sum(),
    )
    shared = (
        rows.filter(pl.col("shares_cluster"))
        .group_by(by, "cluster")
        .agg(shared=surprise.sum() ** 2 - (surprise**2).sum())
        .group_by(by)
        .agg(pl.sum("shared"))
    )
    effect = (1 + pl.col("shared") / pl.col("variance")).fill_nan(1).fill_null(1)
    found = totals.join(shared, on=by, how="left").sort(by)
    found = found.with_columns(design_effect=effect.clip(1, pl.col("n")).round(9))
    above, below = (
        ngram_tests.tested(found.with_columns(n_cue="n", n_both=k, base_rate=rate), 1)["p_value"]
        for k, rate in ((pl.col("k"), chance), (pl.col("n") - pl.col("k"), 1 - chance))
    )
    p_value = pl.Series(np.minimum(1, 2 * np.minimum(above, below)), dtype=pl.Float64).fill_nan(1)
    return found.select(by, "n", "k", "chance", "design_effect", p_value=p_value)


def pull(
    picked: np.ndarray, right: np.ndarray, options: np.ndarray, cluster: np.ndarray
) -> tuple[float | None, float | None]:
    """How much more often than by chance a model picks a cue's option, and the p-value of that.

    The items in which that option is right, and those in which it is wrong, are weighted as if the
    cue were right by chance. So a model that errs at random has no pull, however accurate it is.
    """
    if min(right.sum(), (~right).sum()) < FEW_PAIRS:
        return None, None
    # For such a model, these are its accuracy in the first stratum, and the rest in the second.
    value = np.where(right, picked, picked * (options - 1))
    weight = np.where(right, options, options / (options - 1))
    weight = weight / np.where(right, weight[right].sum(), weight[~right].sum())
    hits, errors = ((weight * value)[stratum].sum() for stratum in (right, ~right))
    moves = weight * (value - np.where(right, hits, errors))
    seen = np.square(np.bincount(cluster, moves)).sum()
    # A small stratum may happen to show no variance, so the one that chance gives is a floor.
    a = float(np.clip(np.where(right, value, 1 - value).mean(), 0, 1))
    expected = (weight**2 * np.where(right, a * (1 - a), (1 - a) * (options - 2 + a))).sum()
    excess, error = float(hits + errors - 1), float(np.sqrt(max(seen, expected)))
    if abs(excess) < 1e-9:
        return 0.0, 1.0
    freedom = min(int(np.count_nonzero(np.bincount(cluster[own]))) for own in (right, ~right)) - 1
    return excess * float((1 / options).mean()), groups.Mean(excess, error, freedom).p_value
