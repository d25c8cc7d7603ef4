"""The paper's four suites, each an ordinary corpus with `split`, `type` and `twin` columns."""

from collections.abc import Callable, Sequence
from itertools import cycle, islice, product
from random import Random

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.experiments.suites import word_lists
from corpus_stats.experiments.suites.templates import (
    FORMS,
    MORE_LESS,
    PAPER,
    SAME,
    triples,
    twins,
)
from corpus_stats.experiments.suites.vocabulary import Vocabulary, other_adjectives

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
#: Begins the name of each split of the biased exposure whose groups have words of their own.
APART = "apart-"
_MADE_UP_WORDS, _FEWEST_WORDS = 100, 10
#: The long phrases of Comparisons: a noun, adjectives and details.
_SHAPES = ("{n} {d}", "{a} {n}", "{n} {d}", "{a} and {b} {n}", "{n} {d}", "{n} {d} {e}")


def generate(
    suite: str, seed: int = 0, vocabulary: Vocabulary | None = None, forms: str = PAPER
) -> pl.DataFrame:
    if suite not in SUITES:
        raise CorpusStatsError(f"No suite is named {suite!r}. Choose from {listing(SUITES)}.")
    if forms not in FORMS:
        raise CorpusStatsError(f"No forms are named {forms!r}. Choose from {listing(FORMS)}.")
    return SUITES[suite](vocabulary or Vocabulary(), Random(f"{suite} {seed}"), forms)


def _comparisons(words: Vocabulary, random: Random, forms: str) -> pl.DataFrame:
    total = sum(COMPARISONS.values())
    if forms == PAPER:
        half = -(-total // 2)
        short = triples(words.nouns, words.adjectives, half, random)
        long = triples(_described(words, random), words.adjectives, half, random)
        chosen = (triple for both in zip(short, long, strict=True) for triple in both)
    else:
        chosen = (triple for triple in triples(words.nouns, words.adjectives, total, random))
    return pl.concat(
        twins(split, list(islice(chosen, count)), forms) for split, count in COMPARISONS.items()
    )


def _described(words: Vocabulary, random: Random) -> list[str]:
    """As many long phrases as there are nouns. Some share their noun, as the authors' do."""
    # Keyed by their words, so that no two phrases differ in order alone.
    phrases: dict[frozenset[str], str] = {}
    for shape in islice(cycle(_SHAPES), len(words.nouns)):
        (a, b), (d, e) = random.sample(words.adjectives, 2), random.sample(word_lists.DETAILS, 2)
        phrase = shape.format(n=random.choice(words.nouns), a=a, b=b, d=d, e=e)
        phrases.setdefault(frozenset(phrase.split()), phrase)
    return list(phrases.values())


def _zero_shot(words: Vocabulary, random: Random, forms: str) -> pl.DataFrame:
    seen = words.seen.union(words.nouns, words.adjectives, words.taught)
    held_out = [noun for noun in word_lists.RARE_NOUNS if noun not in seen]
    if len(held_out) < _FEWEST_WORDS:
        raise CorpusStatsError(
            f"The training corpus has all but {len(held_out)} of the rare nouns, so too few can "
            "be held out. Use a corpus with a smaller vocabulary."
        )
    things = {
        "held-out-nouns": held_out,
        "made-up-words": _made_up(seen, random),
        "long-noun-phrases": _long_phrases(_parts(words), 2 * GENERALISATION, random),
    }
    return pl.concat(
        twins(split, triples(choices, words.adjectives, GENERALISATION, random), forms)
        for split, choices in things.items()
    )


def _type_violation(words: Vocabulary, random: Random, forms: str) -> pl.DataFrame:
    things: dict[str, Sequence[str]] = {"non-nouns": words.adjectives}
    if forms == PAPER and len(others := other_adjectives(words)) >= _FEWEST_WORDS:
        things["corpus-adjectives"] = others
    return pl.concat(
        twins(split, triples(choices, words.adjectives, GENERALISATION, random), forms)
        for split, choices in things.items()
    )


def _biased_exposure(words: Vocabulary, random: Random, forms: str) -> pl.DataFrame:
    phrases = _long_phrases(_parts(words), 2 * GROUP, random)
    shared = _exposure((phrases[:GROUP], phrases[GROUP:]), words, random, forms)
    if forms != PAPER:
        return shared
    parts = [random.sample(part, len(part)) for part in _parts(words)]
    groups = [_long_phrases([part[half::2] for part in parts], GROUP, random) for half in (0, 1)]
    apart = _exposure(groups, words, random, forms)
    named = pl.col("pair_id", "twin", "split").str.replace("^", APART)
    return pl.concat([shared, apart.with_columns(named)])


def _exposure(
    groups: Sequence[list[str]], words: Vocabulary, random: Random, forms: str
) -> pl.DataFrame:
    sets = {}
    for group, members in zip(("t0", "tstar"), groups, strict=True):
        chosen = iter(triples(members, words.adjectives, 4 * EXPOSURE, random))
        for use, (context, type_) in product(("train", "test"), CONTEXTS.items()):
            split = f"{use}-{context}-{group}"
            sets[split] = twins(split, list(islice(chosen, EXPOSURE)), forms, [type_])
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


def _parts(words: Vocabulary) -> list[Sequence[str]]:
    return [words.adjectives, words.nouns, word_lists.PLACES]


def _long_phrases(parts: Sequence[Sequence[str]], count: int, random: Random) -> list[str]:
    every = list(product(*parts))
    if len(every) < count:
        raise CorpusStatsError(
            f"The vocabulary makes {len(every):,} long noun phrases, and the suite needs "
            f"{count:,}. Draw it from a larger corpus."
        )
    return [" ".join(phrase) for phrase in random.sample(every, count)]


SUITES: dict[str, Callable[[Vocabulary, Random, str], pl.DataFrame]] = {
    "comparisons": _comparisons,
    "zero-shot": _zero_shot,
    "type-violation": _type_violation,
    "biased-exposure": _biased_exposure,
}
