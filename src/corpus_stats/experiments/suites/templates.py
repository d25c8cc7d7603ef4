"""The paper's Table 1: what follows from "X is more Y than Z", and what contradicts it."""

import math
from collections.abc import Iterable, Sequence
from random import Random

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.schema import CONTRADICTION, ENTAILMENT

SAME, MORE_LESS, NOT = "same", "more-less", "not"
_PREMISE = "{x} is more {y} than {z}"
#: The entailed and the contradicted hypothesis of each type. They have the same words.
RULES = {
    SAME: ("{x} is more {y} than {z}", "{z} is more {y} than {x}"),
    MORE_LESS: ("{z} is less {y} than {x}", "{x} is less {y} than {z}"),
    NOT: ("{z} is not more {y} than {x}", "{x} is not more {y} than {z}"),
}
COLUMNS = ("pair_id", "premise", "hypothesis", "label", "split", "type", "twin")

Triple = tuple[str, str, str]


def triples(
    things: Sequence[str], adjectives: Sequence[str], count: int, random: Random
) -> list[Triple]:
    """Distinct (X, Y, Z). None mirrors another, so two triples never share a sentence."""
    shared = len(set(things) & set(adjectives))
    possible = math.comb(len(things), 2) * len(adjectives) - shared * (len(things) - 1)
    if possible < count:
        raise CorpusStatsError(
            f"{len(things)} words for X and Z and {len(adjectives)} adjectives make {possible:,} "
            f"comparisons, and the suite needs {count:,}. Draw the vocabulary from another corpus."
        )
    chosen: dict[tuple[frozenset[str], str], Triple] = {}
    while len(chosen) < count:
        (x, z), y = random.sample(things, 2), random.choice(adjectives)
        if y not in (x, z):
            chosen.setdefault((frozenset((x, z)), y), (x, y, z))
    return list(chosen.values())


def twins(
    split: str, chosen: Sequence[Triple], types: Iterable[str] = tuple(RULES)
) -> pl.DataFrame:
    """An entailment and its contradiction twin for each triple and type."""
    rows = []
    for number, triple in enumerate(chosen):
        premise = _sentence(_PREMISE, triple)
        for type_ in types:
            twin = f"{split}-{type_}-{number}"
            for label, rule in zip((ENTAILMENT, CONTRADICTION), RULES[type_], strict=True):
                hypothesis = _sentence(rule, triple)
                rows.append((f"{twin}{label[0]}", premise, hypothesis, label, split, type_, twin))
    return pl.DataFrame(rows, schema=COLUMNS, orient="row")


def _sentence(template: str, triple: Triple) -> str:
    x, y, z = triple
    text = template.format(x=f"the {x}", y=y, z=f"the {z}")
    # The full stop stands apart, so that twins have the same words even when split at spaces.
    return f"{text[0].upper()}{text[1:]} ."
