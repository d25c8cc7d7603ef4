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
    "high_coverage": "most of the hypothesis's words in the premise",
    "low_coverage": "few of the hypothesis's words in the premise",
    "sentence_overlap": "a premise sentence close to the hypothesis",
    "sentence_negation": "a negation mismatch with the closest premise sentence",
    "new_number": "a number that the premise lacks",
    "new_name": "a name that the premise lacks",
}
_PLACES = {
    "premise": "in the premise",
    "hypothesis": "in the hypothesis",
    "hypothesis_new": "in the hypothesis only",
}


def phrase(cue: str, origin: str | None = None) -> str:
    """What follows "pairs with". A user's cue may bear the name of a built-in one."""
    side, colon, ngram = cue.partition(":")
    if colon:
        return f"“{ngram}” {_PLACES[side]}"
    return _PHRASES[cue] if cue in _PHRASES and origin != "user" else f"the cue “{cue}”"


def bits(amount: float) -> str:
    return f"{amount:.3f} bits" if amount >= 0.0005 else "under 0.001 bits"


def of_split(split: str) -> str:
    """What stands before "pairs". A corpus of one nameless file has nothing."""
    return "" if split == "data" else f"{split} "


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}" + ("" if n == 1 else "s")


def joined(items: Sequence[str], most: int = 100) -> str:
    shown = [*items[:most], *([f"{len(items) - most} more"] if len(items) > most else [])]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def points(difference: float) -> str:
    return f"{100 * difference:+.1f} points".replace("-", "−")
