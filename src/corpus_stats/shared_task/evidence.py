"""What a reviewer should look at in a pair: differing words, negations and antonyms."""

from dataclasses import dataclass, field

import polars as pl

from corpus_stats.corpora.protocol import LANGUAGE_PAIR
from corpus_stats.cues.negation import BROAD_NEGATIONS
from corpus_stats.schema import SIDES
from corpus_stats.text.bare_words import antonym_pairs, bare_words, has_tokeniser
from corpus_stats.text.languages import stated_code
from corpus_stats.text.offsets import in_original
from corpus_stats.text.tokens import plain_spelling

#: The page's classes of highlight.
DIFFERS, NEGATION, ANTONYM = "a", "b", "c"
#: Where a word starts and ends in its text, and its highlight.
Mark = tuple[int, int, str]


@dataclass(frozen=True)
class _Side:
    text: str
    plain: str
    words: list[str]
    language: str

    def marks(self, highlights: dict[str, str]) -> list[Mark]:
        """Words are found in order, so that "not" is never marked inside "note"."""
        lower, end, spans, kinds = self.plain.lower(), 0, [], []
        # Lower-casing İ gives two characters.
        origin = [at for at, letter in enumerate(self.plain) for _ in letter.lower()]
        for word in self.words if highlights else ():
            if (start := lower.find(word, end)) >= 0:
                end = start + len(word)
                if word in highlights:
                    spans.append((origin[start], origin[end - 1] + 1))
                    kinds.append(highlights[word])
        placed = in_original(self.text, self.plain, spans)
        return [(*span, kind) for span, kind in zip(placed, kinds, strict=True)]


@dataclass(frozen=True)
class Evidence:
    #: For the reference and the translation, in order.
    marks: tuple[list[Mark], list[Mark]]
    #: Signs of a reversed meaning, in words.
    signs: list[str] = field(default_factory=list)
    #: The share of the distinct words that only one side has. None across two languages.
    differing: float | None = None


def find_evidence(passages: pl.DataFrame) -> list[Evidence]:
    """The evidence for each row of premise, hypothesis and LanguagePair."""
    found = {}
    for (name,), group in passages.with_row_index().group_by(LANGUAGE_PAIR):
        first, _, second = str(name).partition("-")
        sides = map(_sides, (group[side] for side in SIDES), (first, second))
        for index, a, b in zip(group["index"], *sides, strict=True):
            found[index] = _evidence(a, b)
    return [found[index] for index in range(passages.height)]


def _sides(texts: pl.Series, language: str) -> list[_Side]:
    words = bare_words(texts, stated_code(language) if has_tokeniser(language) else "xx")
    parts = zip(texts, plain_spelling(texts), words, strict=True)
    return [_Side(text, plain, own, language) for text, plain, own in parts]


def _evidence(reference: _Side, translation: _Side) -> Evidence:
    a, b, first, second = (
        reference.words,
        translation.words,
        reference.language,
        translation.language,
    )
    negations = [
        [word for word in side if word in BROAD_NEGATIONS and language == "eng"]
        for side, language in ((a, first), (b, second))
    ]
    left, right = (dict.fromkeys(side, NEGATION) for side in negations)
    if first != second:
        return Evidence((reference.marks(left), translation.marks(right)))
    dropped, added = set(a) - set(b), set(b) - set(a)
    opposed = antonym_pairs(set(a), set(b)) if first == "eng" else []
    signs = [f"antonyms: {word}/{other}" for word, other in opposed]
    if bool(negations[0]) != bool(negations[1]):
        signs.append("negation on one side")
    if a != b and not dropped and not added:
        signs.append("same words, rearranged")
    marks = (
        reference.marks(dict.fromkeys(dropped, DIFFERS) | {w: ANTONYM for w, _ in opposed} | left),
        translation.marks(dict.fromkeys(added, DIFFERS) | {w: ANTONYM for _, w in opposed} | right),
    )
    return Evidence(marks, signs, len(dropped | added) / max(len({*a, *b}), 1))
