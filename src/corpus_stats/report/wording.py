"""Sentences built from numbers."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from corpus_stats.workspace.views import Views

Row = Mapping[str, Any]


def bits(amount: float) -> str:
    return f"{amount:.3f} bits" if amount >= 0.0005 else "under 0.001 bits"


def of_split(split: str) -> str:
    """What stands before "pairs". A corpus of one nameless file has nothing."""
    return "" if split == "data" else f"{split} "


def in_split(views: "Views") -> str:
    """As `of_split`, where the corpus has other splits to tell it from."""
    return f"{views.split} " if views.manifest.splits[1:] else ""


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}" + ("" if n == 1 else "s")


def joined(items: Sequence[str], most: int = 100, by: str = "and") -> str:
    shown = [*items[:most], *([f"{len(items) - most} more"] if len(items) > most else [])]
    return f" {by} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def points(difference: float) -> str:
    return f"{100 * difference:+.1f} points".replace("-", "−")


def right(credit: float) -> str:
    """A number of right answers. It has a fraction where tied options shared the credit."""
    return f"{credit:,.1f}".removesuffix(".0")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
