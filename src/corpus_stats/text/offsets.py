"""Where tokens, and matches of a pattern, lie in a text as it was written."""

import unicodedata
from collections.abc import Iterable, Sequence
from itertools import accumulate

import polars as pl
import regex

from corpus_stats.text.tokens import INVISIBLE, SPACES

#: `text[start:end]`, in Python's characters.
Span = tuple[int, int]
# Plain spelling leaves none of this control character.
_FENCE = "\x1f"
_SPACE = regex.compile(SPACES)
_INVISIBLE = regex.compile(INVISIBLE)


def token_spans(plain: str, tokens: Iterable[str]) -> list[Span]:
    """The span of each token of a plainly spelt text."""
    spans, at = [], 0
    for token in tokens:
        at += plain[at] == " "
        # The Treebank rules write a double quote as two characters.
        end = at + (1 if plain[at] == '"' and token in ("``", "''") else len(token))
        spans.append((at, end))
        at = end
    return spans


def match_spans(plain: pl.Series, pattern: str) -> list[list[Span]]:
    """Each plainly spelt text's matches, found by Polars, whose syntax is not quite Python's."""
    fenced = plain.str.replace_all(pattern, _FENCE + "${0}" + _FENCE)
    edges = (list(accumulate(map(len, text.split(_FENCE)))) for text in fenced)
    return [[(a, b) for a, b in zip(at[::2], at[1::2], strict=False) if a < b] for at in edges]


def in_original(text: str, plain: str, spans: Sequence[Span]) -> list[Span]:
    """Spans of a text's plain spelling, as spans of the text itself."""
    if text == plain or not spans:
        return list(spans)
    origins = _origins(text, plain)
    return [(origins[start][0], origins[end - 1][1]) for start, end in spans]


def _origins(text: str, plain: str) -> list[Span]:
    """For each character of `plain`, the letter of `text`, with its accents, that it came from."""
    letters: list[tuple[int, int, str]] = []
    for at, character in enumerate(text):
        if character < "\x7f" and character > " ":
            letters.append((at, at + 1, character))
        elif _SPACE.match(character):
            if letters and letters[-1][2] != " ":
                letters.append((at, at + 1, " "))
        elif not _INVISIBLE.match(character):
            start, _, before = letters[-1] if letters else (at, at, " ")
            alone = unicodedata.normalize("NFC", character)
            together = unicodedata.normalize("NFC", before + character)
            if before != " " and (together != before + alone or unicodedata.combining(character)):
                letters[-1] = (start, at + 1, together)
            else:
                letters.append((at, at + 1, alone))
    origins = [(start, end) for start, end, letter in letters for _ in letter]
    # Polars may know newer characters than Python does.
    return origins + origins[-1:] * (len(plain) - len(origins))
