"""Sentences built from numbers."""

from collections.abc import Mapping, Sequence
from typing import Any

Row = Mapping[str, Any]

_PHRASES = {
    "antonym": "an antonym across the two sentences",
    "negation": "a negation",
    "high_overlap": "high word overlap",
    "antonym_strict": "directly opposite words",
    "negation_broad": "a negation on one side only",
    "lexical_overlap": "no new word in the hypothesis",
    "subsequence": "a hypothesis cut from the premise",
    "same_words": "the same words on both sides",
    "short_hypothesis": "a short hypothesis",
    "long_hypothesis": "a long hypothesis",
}
_PLACES = {
    "premise": "in the premise",
    "hypothesis": "in the hypothesis",
    "hypothesis_new": "in the hypothesis only",
}


def phrase(cue: str) -> str:
    """What follows "pairs with"."""
    side, colon, ngram = cue.partition(":")
    return f"“{ngram}” {_PLACES[side]}" if colon else _PHRASES.get(cue, f"the cue “{cue}”")


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}" + ("" if n == 1 else "s")


def joined(items: Sequence[str], most: int = 100) -> str:
    shown = [*items[:most], *([f"{len(items) - most} more"] if len(items) > most else [])]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def points(difference: float) -> str:
    return f"{100 * difference:+.1f} points".replace("-", "−")
