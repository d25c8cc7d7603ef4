"""Which cues say nothing that stronger ones do not."""

import math
from collections.abc import Mapping, Sequence

import polars as pl

from corpus_stats.schema import ALPHA
from corpus_stats.stats.reliance import critical

#: A weak cue is not put under cues that fire on less than this share of its own pairs.
_SHARED = 0.3


def nested(
    hits: pl.DataFrame, claims: Mapping[str, object], apart: Sequence[str] = ()
) -> dict[str, list[str]]:
    """Each cue that stands alone, with those that add nothing once the stronger ones are known.

    `claims` runs from the strongest cue, and says what each points to. `hits` has cue, pair, `held`
    (whether the claim is true there) and `chance` (how often it would be anyway). The cues in
    `apart` stand alone whatever they add.
    """
    by_cue = {str(cue): own for (cue,), own in hits.partition_by("cue", as_dict=True).items()}
    leaders: dict[str, list[str]] = {}
    for cue, claim in claims.items():
        own = by_cue.get(cue, hits.clear())
        rivals = [other for other in leaders if claims[other] == claim and other in by_cue]
        shared = {other: own["pair"].is_in(by_cue[other]["pair"].implode()) for other in rivals}
        rest = own.filter(~pl.any_horizontal(False, *shared.values()))
        if (
            cue not in apart
            and len(own) - len(rest) >= max(_SHARED * len(own), 1)
            and not _adds(rest)
        ):
            leaders[max(rivals, key=lambda other: shared[other].sum())].append(cue)
        else:
            leaders[cue] = []
    return leaders


def _adds(rest: pl.DataFrame) -> bool:
    chance = pl.col("chance")
    excess, variance = rest.select(
        (pl.col("held") - chance).sum(), variance=(chance * (1 - chance)).sum()
    ).row(0)
    return bool(excess > critical(ALPHA) * math.sqrt(variance))
