"""WordNet 3.0's antonyms, from the table that scripts/derive_wordnet.py makes through NLTK."""

import functools
import gzip
import json
from pathlib import Path
from typing import Any

TABLE = Path(__file__).parents[1] / "data" / "wordnet.json.gz"


@functools.cache
def _table() -> dict[str, Any]:
    table: dict[str, Any] = json.loads(gzip.decompress(TABLE.read_bytes()))
    return table


@functools.cache
def _suffixes(pos: str, last_letter: str) -> list[tuple[str, str]]:
    return [(old, new) for old, new in _table()[pos]["suffixes"] if old.endswith(last_letter)]


def _forms(word: str) -> list[tuple[str, str]]:
    """Each (part of speech, possible dictionary form), as NLTK's `synsets` tries them."""
    word, forms = word.lower(), []
    for pos, part in _table().items():
        stems = part["irregular"].get(word)
        if stems is None:
            rules = _suffixes(pos, word[-1:])
            stems = rules and [word[: -len(old)] + new for old, new in rules if word.endswith(old)]
        forms.append((pos, word))
        if stems:
            forms += [(pos, stem) for stem in stems]
    return forms


@functools.lru_cache(maxsize=200_000)
def antonyms(word: str) -> frozenset[str]:
    """The paper's relation: the antonyms of every lemma of every synset of the word."""
    table = _table()
    return frozenset(a for pos, form in _forms(word) for a in table[pos]["wide"].get(form, ()))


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
