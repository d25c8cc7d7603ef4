"""The paper's four suites, each an ordinary corpus with `split`, `type` and `twin` columns."""

from collections.abc import Callable
from itertools import product
from random import Random

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.experiments.suites import word_lists
from corpus_stats.experiments.suites.templates import MORE_LESS, SAME, triples, twins
from corpus_stats.experiments.suites.vocabulary import Vocabulary

#: Triples in each split. A triple makes six pairs: 40,002, 2,004 and 2,004.
COMPARISONS = {"train": 6667, "dev": 334, "test": 334}
#: Triples in each test of generalisation: 1,000 pairs of each type.
GENERALISATION = 500
#: Phrases in each group, and triples in each set, of the biased exposure.
GROUP, EXPOSURE = 460, 2500
CONTEXTS = {"c1": MORE_LESS, "c2": SAME}
#: The sets that make each training condition, and the share of each that it takes.
CONDITIONS = {
    "control": {"c1-t0": 1.0, "c2-t0": 1.0},
    "exposed-c1": {"c1-t0": 0.5, "c1-tstar": 0.5, "c2-t0": 1.0},
    "exposed-c2": {"c1-t0": 1.0, "c2-t0": 0.5, "c2-tstar": 0.5},
}
_MADE_UP_WORDS = 100


def generate(suite: str, seed: int = 0, vocabulary: Vocabulary | None = None) -> pl.DataFrame:
    if suite not in SUITES:
        raise CorpusStatsError(f"No suite is named {suite!r}. Choose from {listing(SUITES)}.")
    return SUITES[suite](vocabulary or Vocabulary(), Random(f"{suite} {seed}"))


def _comparisons(words: Vocabulary, random: Random) -> pl.DataFrame:
    chosen = iter(triples(words.nouns, words.adjectives, sum(COMPARISONS.values()), random))
    return pl.concat(
        twins(split, [next(chosen) for _ in range(count)]) for split, count in COMPARISONS.items()
    )


def _zero_shot(words: Vocabulary, random: Random) -> pl.DataFrame:
    seen = words.seen.union(words.nouns, words.adjectives)
    held_out = [noun for noun in word_lists.RARE_NOUNS if noun not in seen]
    if len(held_out) < 10:
        raise CorpusStatsError(
            f"The training corpus has all but {len(held_out)} of the rare nouns, so too few can "
            "be held out. Use a corpus with a smaller vocabulary."
        )
    things = {
        "held-out-nouns": held_out,
        "made-up-words": _made_up(seen, random),
        "long-noun-phrases": _long_phrases(words, 2 * GENERALISATION, random),
    }
    return pl.concat(
        twins(split, triples(choices, words.adjectives, GENERALISATION, random))
        for split, choices in things.items()
    )


def _type_violation(words: Vocabulary, random: Random) -> pl.DataFrame:
    return twins("non-nouns", triples(words.adjectives, words.adjectives, GENERALISATION, random))


def _biased_exposure(words: Vocabulary, random: Random) -> pl.DataFrame:
    phrases = _long_phrases(words, 2 * GROUP, random)
    sets = {}
    for group, members in (("t0", phrases[:GROUP]), ("tstar", phrases[GROUP:])):
        chosen = iter(triples(members, words.adjectives, 4 * EXPOSURE, random))
        for use, (context, type_) in product(("train", "test"), CONTEXTS.items()):
            split = f"{use}-{context}-{group}"
            sets[split] = twins(split, [next(chosen) for _ in range(EXPOSURE)], [type_])
    for condition, shares in CONDITIONS.items():
        # Triples come in random order, so the first half of a set is a random half.
        taken = [sets[f"train-{name}"].head(2 * int(EXPOSURE * s)) for name, s in shares.items()]
        sets[condition] = pl.concat(taken).with_columns(
            pl.col("pair_id", "twin").str.replace("train", condition), split=pl.lit(condition)
        )
    return pl.concat(sets.values())


def _made_up(seen: frozenset[str], random: Random) -> list[str]:
    """Four random syllables: pronounceable, and too long to be in a table of vectors by chance."""
    made: dict[str, None] = {}
    while len(made) < _MADE_UP_WORDS:
        word = "".join(random.choice("bdfgkpvz") + random.choice("aeiou") for _ in range(4))
        if word not in seen:
            made[word] = None
    return list(made)


def _long_phrases(words: Vocabulary, count: int, random: Random) -> list[str]:
    every = list(product(words.adjectives, words.nouns, word_lists.PLACES))
    if len(every) < count:
        raise CorpusStatsError(
            f"The vocabulary makes {len(every):,} long noun phrases, and the suite needs "
            f"{count:,}. Draw it from a larger corpus."
        )
    return [" ".join(parts) for parts in random.sample(every, count)]


SUITES: dict[str, Callable[[Vocabulary, Random], pl.DataFrame]] = {
    "comparisons": _comparisons,
    "zero-shot": _zero_shot,
    "type-violation": _type_violation,
    "biased-exposure": _biased_exposure,
}
