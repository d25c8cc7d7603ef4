"""The kinds of corpus. Other code asks a kind what to do, and never tests its name."""

from typing import Protocol

from corpus_stats.kinds.choice import Choice
from corpus_stats.kinds.kind import Kind, Trait
from corpus_stats.kinds.open import Open
from corpus_stats.kinds.pairs import Pairs
from corpus_stats.kinds.text import Text
from corpus_stats.schema import KindName

__all__ = ["KINDS", "Kind", "Trait", "of"]

KINDS = {kind.name: kind for kind in (Pairs(), Choice(), Text(), Open())}


class _OfOneKind(Protocol):
    @property
    def kind(self) -> KindName: ...


def of(corpus: _OfOneKind) -> Kind:
    """The kind of a manifest, of a split, or of their views."""
    return KINDS[corpus.kind]
