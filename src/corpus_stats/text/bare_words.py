"""A passage's words, as the lexical measure, the lexical method and the review page see them."""

from collections.abc import Set

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.text.languages import blank_pipeline, spacy_code, stated_code
from corpus_stats.text.tokens import words
from corpus_stats.text.wordnet import opposites, senses

#: Marks (\p{M}) belong to a word: they are the vowels of Hebrew, Arabic and Indic scripts.
_EDGES = r"^[^\p{L}\p{M}\p{N}]+|[^\p{L}\p{M}\p{N}]+$"


def bare_words(texts: pl.Series, language: str) -> list[list[str]]:
    """Lower-case tokens without punctuation."""
    # Treebank expects one sentence, and would leave "can't." and "a—b" whole inside a passage.
    spaced = texts.str.replace_all(r"\.(\W|$)|—", " $1")
    tokens = words(spaced, spacy_code(language))
    bare = pl.element().str.to_lowercase().str.replace_all(_EDGES, "")
    return tokens.list.eval(bare.filter(bare != "")).to_list()


def has_tokeniser(language: str) -> bool:
    """False for the few ISO 639-3 codes, such as jpn, whose tokeniser is not installed."""
    try:
        return language == "eng" or blank_pipeline(stated_code(language)) is not None
    except CorpusStatsError:
        return False


def antonym_pairs(first: Set[str], second: Set[str]) -> list[tuple[str, str]]:
    """Each English word that only the first text has, with an antonym that only the second has."""
    return [
        (word, other)
        for word in sorted(first - second)
        if (opposed := {opposite for sense in senses(word) for opposite in opposites(sense)})
        for other in sorted(second - first)
        if opposed & senses(other)
    ]
