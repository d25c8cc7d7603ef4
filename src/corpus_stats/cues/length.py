"""Cues from the length of the hypothesis."""

import polars as pl

from corpus_stats.cues.cue import Cue
from corpus_stats.cues.shard import Shard

SHORT, LONG = 5, 12


def _length(shard: Shard, least: int, most: int | None) -> pl.DataFrame:
    length = pl.col("hypothesis_length")
    within = length >= least if most is None else length.is_between(least, most)
    return shard.features.filter(within).select("pair", evidence=pl.format("{} tokens", length))


SHORT_HYPOTHESIS = Cue(
    "short_hypothesis",
    f"The hypothesis has 1 to {SHORT} tokens.",
    _length,
    {"least": 1, "most": SHORT},
    marks=None,
)
LONG_HYPOTHESIS = Cue(
    "long_hypothesis",
    f"The hypothesis has {LONG} tokens or more.",
    _length,
    {"least": LONG, "most": None},
    marks=None,
)
