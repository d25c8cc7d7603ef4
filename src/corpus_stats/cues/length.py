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


def of_texts(low: int, high: int) -> list[Cue]:
    """The cues of single texts, from the quartiles of their lengths."""
    limits = {
        "short_text": (f"fewer than {low:,} tokens, the lower quartile", 0, low - 1),
        "long_text": (f"more than {high:,} tokens, the upper quartile", high + 1, None),
    }
    return [
        Cue(name, f"The text has {said}.", _length, {"least": least, "most": most}, marks=None)
        for name, (said, least, most) in limits.items()
    ]
