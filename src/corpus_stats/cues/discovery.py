"""Which n-grams give a label away, and which of them become cues."""

import math
from collections import Counter

import polars as pl

from corpus_stats.cues.cue import Cue, phrases_on
from corpus_stats.cues.user import side_has
from corpus_stats.schema import ALPHA, FEW_PAIRS, Sides
from corpus_stats.stats.ngram_tests import tested

#: How many n-grams become cues, shared equally between the labels.
MOST_CUES = 15
#: A simpler form of an n-gram stands in for it if it keeps this much of its z.
_NEARLY_AS_STRONG = 0.8
_CONSIDERED = 1000


def candidates(cells: pl.DataFrame, n_tests: int) -> pl.DataFrame:
    """The significant rows of highest z. `cells` has side, ngram, label and what `tested` needs."""
    above = pl.col("n_both") > pl.col("n_cue") * pl.col("base_rate")
    cells = cells.filter(pl.col("n_cue") >= FEW_PAIRS, above)
    return (
        tested(cells, n_tests)
        .filter(pl.col("p_adjusted") <= ALPHA)
        .sort("z", "side", "ngram", "label", descending=[True, False, False, False])
        .group_by("label", maintain_order=True)
        .head(_CONSIDERED)
        .sort("z", descending=True, maintain_order=True)
    )


def strongest(significant: pl.DataFrame, n_labels: int) -> list[tuple[str, str, str]]:
    """(side, ngram, label) of the rows that become cues. No two have a word in common."""
    rows = list(significant.select("side", "ngram", "label", "z").iter_rows())
    z_of = {(side, ngram, label): z for side, ngram, label, z in rows}
    chosen: list[tuple[str, str, str]] = []
    used: set[str] = set()
    per_label: Counter[str] = Counter()
    for side, ngram, label, z in rows:
        if used & set(ngram.split(" ")) or per_label[label] >= math.ceil(MOST_CUES / n_labels):
            continue
        sides = ["hypothesis", side] if side == "hypothesis_new" else [side]
        by_strength = sorted(ngram.split(" "), key=lambda word: -z_of.get((side, word, label), 0))
        simplest = next(
            (where, text)
            for text in (*by_strength, ngram)
            for where in sides
            if z_of.get((where, text, label), 0) >= _NEARLY_AS_STRONG * z
        )
        chosen.append((*simplest, label))
        used.update(simplest[1].split(" "))
        per_label[label] += 1
    return chosen[:MOST_CUES]


def ngram_cue(side: str, ngram: str, label: str, sides: Sides) -> Cue:
    """It claims the label it was significant for: a rare one may have more lift by chance."""
    return Cue(
        f"{side}:{ngram}",
        side_has(side, f"“{ngram}”", sides),
        phrases_on,
        {"phrases": [ngram.split(" ")], "side": side, "form": "word"},
        origin="discovered",
        label=label,
        compares_sides=side == "hypothesis_new",
    )
