"""What the lexical method sees of a pair. Saved models depend on it: add, but never change."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

import polars as pl
from nltk.stem.snowball import EnglishStemmer
from rapidfuzz.distance import JaroWinkler, LCSseq

from corpus_stats.schema import SIDES
from corpus_stats.text.bare_words import antonym_pairs, bare_words
from corpus_stats.text.languages import spacy_code
from corpus_stats.text.wordnet import base_forms

Words = Sequence[str]
Key = TypeVar("Key")

_STEMMER = EnglishStemmer()
# Its own list, so that a change to the cues cannot change a saved model's predictions.
_NEGATIONS = frozenset(
    {"no", "not", "n't", "never", "nobody", "none", "nothing", "neither", "nor", "without"}
)


@dataclass(frozen=True)
class Pair:
    """Two texts as words, stemmed if they are English, and what only English can show."""

    first: Words
    second: Words
    negated: tuple[bool, bool] = (False, False)
    antonyms: bool = False


def prepared(pairs: pl.DataFrame, language: str) -> list[Pair]:
    sides = (bare_words(pairs[side], language) for side in SIDES)
    return list(map(_english if spacy_code(language) == "en" else Pair, *sides))


def _english(first: Words, second: Words) -> Pair:
    a, b = set(first), set(second)
    return Pair(
        [_stem(word) for word in first],
        [_stem(word) for word in second],
        negated=(bool(a & _NEGATIONS), bool(b & _NEGATIONS)),
        antonyms=bool(antonym_pairs(a, b)),
    )


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    return str(_STEMMER.stem(min(base_forms(word), key=lambda form: (len(form), form))))


def rarities(passages: Sequence[Words]) -> dict[str, float]:
    """Each word's inverse document frequency, scaled so that an unseen word has 1."""
    counts = Counter(word for passage in passages for word in set(passage))
    scale = math.log(len(passages) + 1)
    return {word: 1 - math.log(count) / scale for word, count in sorted(counts.items())}


def differences(pair: Pair) -> list[str]:
    """The words that the second text drops (-) and adds (+)."""
    a, b = set(pair.first), set(pair.second)
    return sorted([*(f"-{word}" for word in a - b), *(f"+{word}" for word in b - a)])


def similarities(pair: Pair, rarity: Mapping[str, float]) -> list[float]:
    """Measures of shared words, letters and order, then of negation, antonyms and numbers."""
    first, second = pair.first, pair.second
    a, b = ({word: rarity.get(word, 1.0) for word in side} for side in (first, second))
    numbers = [{word for word in side if word[0].isdigit()} for side in (a, b)]
    return [
        *_one_way(a, b),
        *_one_way(b, a),
        _cosine(a, b),
        _cosine(_letters(a), _letters(b)),
        _cosine(Counter(pairwise(first)), Counter(pairwise(second))),
        LCSseq.normalized_similarity(first, second),
        *pair.negated,
        pair.negated[0] != pair.negated[1],
        pair.antonyms,
        numbers[0] != numbers[1],
        bool(numbers[0] & numbers[1]),
    ]


def _one_way(a: Mapping[str, float], b: Mapping[str, float]) -> list[float]:
    """How much of `a` is missing from `b`."""
    missing = {word: weight for word, weight in a.items() if word not in b}
    total = sum(a.values()) or 1.0
    misspelt = sum(
        weight
        for word, weight in missing.items()
        if any(JaroWinkler.similarity(word, other) > 0.85 for other in b)
    )
    return [
        math.log1p(len(a)),
        math.log1p(len(missing)),
        len(missing) / max(len(a), 1),
        math.log1p(sum(missing.values())),
        (sum(missing.values()) - misspelt) / total,
        max(missing.values(), default=0.0),
    ]


def _letters(weights: Mapping[str, float]) -> dict[str, float]:
    """Runs of three letters, each with the weight of the words that it is in."""
    runs: dict[str, float] = {}
    for word, weight in weights.items():
        padded = f" {word} "
        for start in range(len(word)):
            run = padded[start : start + 3]
            runs[run] = runs.get(run, 0.0) + weight
    return runs


def _cosine(a: Mapping[Key, float], b: Mapping[Key, float]) -> float:
    norms = math.hypot(*a.values()) * math.hypot(*b.values())
    return sum(value * b.get(key, 0.0) for key, value in a.items()) / norms if norms else 0.0
