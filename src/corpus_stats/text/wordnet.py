"""WordNet 3.0's antonyms, from the table that scripts/derive_wordnet.py makes through NLTK."""

import functools
import gzip
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import polars as pl

TABLE = Path(__file__).parents[1] / "data" / "wordnet.json.gz"


@functools.cache
def _table() -> dict[str, Any]:
    table: dict[str, Any] = json.loads(gzip.decompress(TABLE.read_bytes()))
    return table


@functools.cache
def _readings() -> dict[str, list[tuple[str, str]]]:
    """Each spelling of a word that has antonyms, with its parts of speech and dictionary forms.

    These are the rules of NLTK's `synsets` run backwards, once, so that a word costs one look-up.
    """
    readings = defaultdict(list)
    for pos, part in _table().items():
        forms, irregular = part["wide"], part["irregular"]
        spelt = [(form, form) for form in forms]
        spelt += [(word, stem) for word in irregular for stem in irregular[word] if stem in forms]
        for old, new in part["suffixes"]:
            inflected = ((f.removesuffix(new) + old, f) for f in forms if f.endswith(new))
            spelt += [(word, form) for word, form in inflected if word not in irregular]
        for word, form in spelt:
            readings[word].append((pos, form))
    return dict(readings)


@functools.cache
def spellings() -> pl.Series:
    """Every word, in lower case, that has antonyms. Other words need not be looked up."""
    return pl.Series(list(_readings()), dtype=pl.String)


def _forms(word: str) -> list[tuple[str, str]]:
    return _readings().get(word.lower(), [])


@functools.lru_cache(maxsize=200_000)
def antonyms(word: str) -> frozenset[str]:
    """The paper's relation: the antonyms of every lemma of every synset of the word."""
    table = _table()
    return frozenset(a for pos, form in _forms(word) for a in table[pos]["wide"][form])


@functools.lru_cache(maxsize=200_000)
def senses(word: str) -> frozenset[tuple[str, str]]:
    """The (part of speech, dictionary form) readings of a word that have a direct antonym."""
    table = _table()
    return frozenset((pos, form) for pos, form in _forms(word) if form in table[pos]["direct"])


def opposites(sense: tuple[str, str]) -> list[tuple[str, str]]:
    pos, form = sense
    return [(pos, antonym) for antonym in _table()[pos]["direct"][form]]


def base_forms(word: str) -> frozenset[str]:
    """The word in lower case, its irregular stems, and its stems that have an antonym."""
    word = word.lower()
    irregular = (form for part in _table().values() for form in part["irregular"].get(word, ()))
    return frozenset({word, *irregular, *(form for _, form in senses(word))})
