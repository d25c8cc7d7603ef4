"""The protocol's two proposed measures. Both count edits, so 0 means no difference."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

import polars as pl
from apted import APTED
from apted.helpers import Tree
from rapidfuzz.distance import DamerauLevenshtein
from rapidfuzz.process import cdist
from scipy.optimize import linear_sum_assignment

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.text.bare_words import bare_words
from corpus_stats.text.languages import load_pipeline

if TYPE_CHECKING:
    from spacy.tokens import Token


def pairing_distance(first: Sequence[str], second: Sequence[str]) -> int:
    """The least total distance of a one-to-one pairing. A word left over costs its length."""
    size = max(len(first), len(second))
    rows, columns = ([*side, *[""] * (size - len(side))] for side in (first, second))
    costs = cdist(rows, columns, scorer=DamerauLevenshtein.distance)
    return int(costs[linear_sum_assignment(costs)].sum())


def lexical_distance(
    premises: pl.Series, hypotheses: pl.Series, language: str, parser: str | None = None
) -> pl.Series:
    """Damerau-Levenshtein edits between the two texts, under the best pairing of their words."""
    distances = map(
        pairing_distance, bare_words(premises, language), bare_words(hypotheses, language)
    )
    return pl.Series("lexical_distance", list(distances), pl.Float64)


def syntactic_distance(
    premises: pl.Series, hypotheses: pl.Series, language: str, parser: str | None
) -> pl.Series:
    """Node edits between the two dependency trees, whose nodes are relations and not words."""
    example = "such as en_core_web_sm (python -m spacy download en_core_web_sm)"
    if parser is None:
        raise CorpusStatsError(
            f"syntactic_distance needs a parser. Give {option('parser')} a spaCy pipeline, "
            f"{example}."
        )
    pipeline = load_pipeline(parser)
    if not any("token.dep" in pipeline.get_pipe_meta(p).assigns for p in pipeline.pipe_names):
        raise CorpusStatsError(f"{parser} has no dependency parser. Use a pipeline {example}.")
    texts = list(dict.fromkeys([*premises, *hypotheses]))
    parses = pipeline.pipe((" ".join(text.split()) for text in texts), disable=["ner"])
    trees = {
        text: _brackets("passage", (token for token in parse if token.head.i == token.i))
        for text, parse in zip(texts, parses, strict=True)
    }
    distances = [
        tree_distance(trees[a], trees[b]) for a, b in zip(premises, hypotheses, strict=True)
    ]
    return pl.Series("syntactic_distance", distances, pl.Float64)


def _brackets(label: str, children: Iterable["Token"]) -> str:
    kept = (child for child in children if not child.is_punct or any(True for _ in child.children))
    inner = "".join(_brackets(re.sub(r"[{}]", "", child.dep_), child.children) for child in kept)
    return "{" + label + inner + "}"


@lru_cache(maxsize=10_000)
def tree_distance(first: str, second: str) -> int:
    """The edit distance of two ordered trees, each written like {root{child}{child}}."""
    if first == second:
        return 0
    return int(APTED(Tree.from_text(first), Tree.from_text(second)).compute_edit_distance())


MEASURES: dict[str, Callable[[pl.Series, pl.Series, str, str | None], pl.Series]] = {
    "lexical_distance": lexical_distance,
    "syntactic_distance": syntactic_distance,
}
