"""The kinds of corpus. Other code asks a kind what to do, and never tests its name."""

from typing import Protocol

import polars as pl

from corpus_stats.kinds.choice import Choice
from corpus_stats.kinds.kind import Kind, Trait
from corpus_stats.kinds.open import Open
from corpus_stats.kinds.pairs import Pairs
from corpus_stats.kinds.text import Text
from corpus_stats.schema import KindName

__all__ = ["KINDS", "Kind", "Trait", "of", "of_pairs"]

KINDS = {kind.name: kind for kind in (Pairs(), Choice(), Text(), Open())}


class _OfOneKind(Protocol):
    @property
    def kind(self) -> KindName: ...


def of(corpus: _OfOneKind) -> Kind:
    """The kind of a manifest, of a split, or of their views."""
    return KINDS[corpus.kind]


def of_pairs(pairs: pl.DataFrame) -> Kind:
    """The kind of a corpus's rows."""
    for column, name in (("option", Choice.name), ("reference", Open.name)):
        if column in pairs.columns:
            return KINDS[name]
    return KINDS[Pairs.name if (pairs["premise"] != "").any() else Text.name]
