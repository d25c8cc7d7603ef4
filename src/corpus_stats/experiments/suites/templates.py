"""What follows from a comparison such as "X is more Y than Z", and what contradicts it."""

import math
from collections.abc import Iterable, Sequence
from random import Random

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.schema import CONTRADICTION, ENTAILMENT

SAME, MORE_LESS, NOT = "same", "more-less", "not"
#: The paper's Table 1 shows one form of premise, and its authors' files have four.
PAPER, TABLE_1 = FORMS = "paper", "table-1"
#: By type, the relation in each form of premise, and that in its hypotheses.
RELATIONS = {
    SAME: {"more": "more", "less": "less", "not more": "not more", "not less": "not less"},
    MORE_LESS: {"more": "less", "less": "more"},
    NOT: {"more": "not more", "less": "not less", "not more": "more", "not less": "less"},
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
    split: str,
    chosen: Sequence[Triple],
    forms: str,
    types: Iterable[str] = tuple(RELATIONS),
) -> pl.DataFrame:
    """An entailment and its contradiction twin for each triple and type."""
    rows = []
    for number, (x, y, z) in enumerate(chosen):
        for type_ in types:
            relations = list(RELATIONS[type_].items())
            # Two triples to a form, as Comparisons alternates short and long phrases.
            stated, asked = relations[number // 2 % len(relations) if forms == PAPER else 0]
            premise, twin = _sentence(x, stated, y, z, forms), f"{split}-{type_}-{number}"
            straight, swapped = _sentence(x, asked, y, z, forms), _sentence(z, asked, y, x, forms)
            hypotheses = (straight, swapped) if type_ == SAME else (swapped, straight)
            for label, hypothesis in zip((ENTAILMENT, CONTRADICTION), hypotheses, strict=True):
                rows.append((f"{twin}{label[0]}", premise, hypothesis, label, split, type_, twin))
    return pl.DataFrame(rows, schema=COLUMNS, orient="row")


def _sentence(x: str, relation: str, y: str, z: str, forms: str) -> str:
    # The full stop stands apart, so that twins have the same words even when split at spaces.
    return f"{'the' if forms == PAPER else 'The'} {x} is {relation} {y} than the {z} ."
