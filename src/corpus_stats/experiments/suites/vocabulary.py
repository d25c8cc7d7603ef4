"""The words that fill a suite's templates: built in, or drawn from a corpus."""

from collections import Counter
from dataclasses import dataclass

import polars as pl

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.experiments.suites import word_lists
from corpus_stats.messages import progress
from corpus_stats.schema import SIDES
from corpus_stats.text.languages import load_pipeline
from corpus_stats.text.tokens import words
from corpus_stats.text.wordnet import senses

DEFAULT_PARSER = "en_core_web_sm"
#: Enough to rank a corpus's common words, and tagged in under a minute.
_MOST_TEXTS = 20_000
_WORDS_OF_A_CLASS = 100
_TEMPLATE_WORDS = frozenset({"the", "is", "not", "more", "less", "than"})


@dataclass(frozen=True)
class Vocabulary:
    nouns: tuple[str, ...] = word_lists.NOUNS
    adjectives: tuple[str, ...] = word_lists.ADJECTIVES
    #: The training corpus's words, in lower case. No held-out word is among them.
    seen: frozenset[str] = frozenset()
    #: The words of a user's own Comparisons, which are not held out either.
    taught: frozenset[str] = frozenset()


def word_types(pairs: pl.DataFrame) -> frozenset[str]:
    """The distinct tokens of both sides, in lower case."""
    return frozenset(words(_texts(pairs)).explode().drop_nulls().str.to_lowercase().unique())


def coverage(suite: pl.DataFrame, seen: frozenset[str]) -> tuple[int, int]:
    """How many of the suite's distinct words are in `seen`, and how many it has."""
    used = word_types(suite)
    return len(used & seen), len(used)


def drawn_from(pairs: pl.DataFrame, parser: str | None = None) -> Vocabulary:
    """The corpus's commonest singular nouns and plain adjectives, as spaCy tags them."""
    name = parser or DEFAULT_PARSER
    pipeline = load_pipeline(name)
    if pipeline.lang != "en" or "tagger" not in pipeline.pipe_names:
        raise CorpusStatsError(
            f"{name} has no English tagger. Give {option('parser', DEFAULT_PARSER)}."
        )
    texts = _texts(pairs)
    texts = texts.gather_every(-(-len(texts) // _MOST_TEXTS) or 1)
    tagged: Counter[tuple[str, str]] = Counter()
    with progress("Tagging words", len(texts)) as advance:
        for document in pipeline.pipe(texts, disable=["parser", "ner", "lemmatizer"]):
            tagged.update((token.lower_, token.tag_) for token in document if token.is_alpha)
            advance(1)
    usual_tag: dict[str, str] = {}
    for word, tag in sorted(tagged, key=lambda key: (-tagged[key], key)):
        if len(word) > 2 and word not in _TEMPLATE_WORDS and not pipeline.vocab[word].is_stop:
            usual_tag.setdefault(word, tag)

    def commonest(tag: str) -> tuple[str, ...]:
        return tuple(word for word in usual_tag if usual_tag[word] == tag)[:_WORDS_OF_A_CLASS]

    return Vocabulary(commonest("NN"), commonest("JJ"), word_types(pairs))


def _texts(pairs: pl.DataFrame) -> pl.Series:
    return pl.concat([pairs[side].alias("text") for side in SIDES]).unique().sort()


def other_adjectives(vocabulary: Vocabulary) -> list[str]:
    """The corpus's words that the suites lack, and that have antonyms only as adjectives."""
    others = vocabulary.seen.difference(vocabulary.nouns, vocabulary.adjectives, _TEMPLATE_WORDS)
    return [word for word in sorted(others) if senses(word) == {("a", word)}]
