"""Pairs with the words that fired marked in them."""

import unicodedata
from collections.abc import Mapping

import polars as pl
import regex

from corpus_stats.report.blocks import Example, Marked
from corpus_stats.schema import SIDES

_LONGEST = 600
# Only where letters of a spaced script meet: Chinese has no word boundaries to respect.
_LETTER = r"(?:(?![\u0e00-\u0eff\u2e80-\u9fff])[\p{L}\p{M}\p{N}])"


def mark(text: str, words: Mapping[str, str]) -> Marked:
    """The text in pieces, with each of `words` given its highlight class, in any letter case."""
    ordered = sorted((word for word in words if word.strip()), key=len, reverse=True)
    if not ordered:
        return [(text, None)]
    text = unicodedata.normalize("NFC", text)
    pattern = regex.compile("|".join(f"({_pattern(word)})" for word in ordered), regex.IGNORECASE)
    pieces: list[tuple[str, str | None]] = []
    end = 0
    for found in pattern.finditer(text):
        word = ordered[(found.lastindex or 1) - 1]
        pieces += [(text[end : found.start()], None), (found[0], words[word])]
        end = found.end()
    return [piece for piece in (*pieces, (text[end:], None)) if piece[0]]


def _pattern(word: str) -> str:
    body = r"\s*".join(map(regex.escape, word.split())).replace("'", "['’]")
    # The tokeniser splits "isn't" into "is" and "n't", and "cannot" into "can" and "not".
    starts = regex.match(_LETTER, word) and not word.lower().startswith("n't")
    before = rf"(?:(?<!{_LETTER})|(?<=\bcan)(?=not\b))" if starts else ""
    after = rf"(?:(?!{_LETTER})|(?=n['’]t))" if regex.match(_LETTER, word[-1]) else ""
    return before + body + after


def examples(frame: pl.DataFrame) -> list[Example]:
    """An example for each row of premise, hypothesis, evidence and tags."""
    return [
        Example(row["tags"], [(side.title(), _side(row, side)) for side in SIDES])
        for row in frame.iter_rows(named=True)
    ]


def _side(row: Mapping[str, str], side: str) -> Marked:
    words = {}
    for item in (row["evidence"] or "").split(", "):
        left, slash, right = item.partition("/")
        words[item] = "a"
        if slash:
            words[left if side == "premise" else right] = "a"
    text = row[side]
    return mark(text if len(text) <= _LONGEST else text[:_LONGEST] + " …", words)
