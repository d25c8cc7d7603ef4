"""What a reviewer should look at in a pair: differing words, negations and antonyms."""

from dataclasses import dataclass, field

import polars as pl

from corpus_stats.corpora.protocol import LANGUAGE_PAIR
from corpus_stats.cues.negation import BROAD_NEGATIONS
from corpus_stats.text.bare_words import antonym_pairs, bare_words, has_tokeniser
from corpus_stats.text.languages import stated_code

#: The page's classes of highlight.
DIFFERS, NEGATION, ANTONYM = "a", "b", "c"


@dataclass(frozen=True)
class Evidence:
    #: For the reference and the translation, each word's highlight.
    marks: tuple[dict[str, str], dict[str, str]]
    #: Signs of a reversed meaning, in words.
    signs: list[str] = field(default_factory=list)
    #: The share of the distinct words that only one side has. None across two languages.
    differing: float | None = None


def find_evidence(passages: pl.DataFrame) -> list[Evidence]:
    """The evidence for each row of premise, hypothesis and LanguagePair."""
    found = {}
    for (name,), group in passages.with_row_index().group_by(LANGUAGE_PAIR):
        first, _, second = str(name).partition("-")
        sides = _words(group["premise"], first), _words(group["hypothesis"], second)
        for index, a, b in zip(group["index"], *sides, strict=True):
            found[index] = _evidence(a, b, first, second)
    return [found[index] for index in range(passages.height)]


def _words(texts: pl.Series, language: str) -> list[list[str]]:
    return bare_words(texts, stated_code(language) if has_tokeniser(language) else "xx")


def _evidence(a: list[str], b: list[str], first: str, second: str) -> Evidence:
    negations = [
        [word for word in side if word in BROAD_NEGATIONS and language == "eng"]
        for side, language in ((a, first), (b, second))
    ]
    left, right = (dict.fromkeys(side, NEGATION) for side in negations)
    if first != second:
        return Evidence((left, right))
    dropped, added = set(a) - set(b), set(b) - set(a)
    opposed = antonym_pairs(set(a), set(b)) if first == "eng" else []
    signs = [f"antonyms: {word}/{other}" for word, other in opposed]
    if bool(negations[0]) != bool(negations[1]):
        signs.append("negation on one side")
    if a != b and not dropped and not added:
        signs.append("same words, rearranged")
    marks = (
        dict.fromkeys(dropped, DIFFERS) | {word: ANTONYM for word, _ in opposed} | left,
        dict.fromkeys(added, DIFFERS) | {word: ANTONYM for _, word in opposed} | right,
    )
    return Evidence(marks, signs, len(dropped | added) / max(len({*a, *b}), 1))
