"""A split's items, and a file's own copies of them, in the form that the matcher compares."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from corpus_stats.corpora.items import finding
from corpus_stats.formats import columns
from corpus_stats.formats.table import Table
from corpus_stats.predictions.by_texts import LOST
from corpus_stats.schema import CORRECT

_QUESTIONS = ("question", "prompt", "premise", "input", "instruction", "stem")
_LOST = re.compile(LOST)


def _loose(text: str) -> str:
    return _LOST.sub("", unicodedata.normalize("NFKC", text).lower())


def _as_one_text(options: Sequence[Sequence[str]]) -> pl.Series:
    """Each item's options, in whatever order they come."""
    return pl.Series(["\0".join(sorted(map(_loose, own))) for own in options], dtype=pl.String)


class ItemIndex:
    """Each list has an entry for each item of a split."""

    def __init__(self, pairs: pl.LazyFrame) -> None:
        own = [name for name in ("pair", "premise", "metadata") if name in pairs.collect_schema()]
        self._items = (
            pairs.group_by(example=(pl.col("option") == 0).cum_sum() - 1, maintain_order=True)
            .agg(
                pl.first(*own),
                example_id=pl.first("pair_id"),
                options="hypothesis",
                right=pl.col("option").filter(pl.col("label") == CORRECT),
            )
            .cast({"example": pl.Int64})
            .collect()
        )
        self.ids: list[str | None] = self._items["example_id"].to_list()
        self.first_pairs: list[int] = self._items["pair"].to_list()
        self.questions: list[str] = self._items["premise"].to_list()
        self.options: list[list[str]] = self._items["options"].to_list()
        #: The positions of its right options.
        self.right: list[list[int]] = self._items["right"].to_list()

    @cached_property
    def examples(self) -> pl.LazyFrame:
        gold = pl.col("right").list.len() > 0
        return self._items.with_columns(gold=gold, hypothesis=_as_one_text(self.options)).lazy()


@dataclass(frozen=True)
class Copies:
    """What a file of predictions repeats of the items."""

    columns: list[str]
    texts: pl.DataFrame | None
    #: Each row's options, in the order in which the model saw them.
    options: list[list[str]] | None = None


def copies_in(table: Table, outputs: Sequence[str]) -> Copies:
    frame = table.frame.drop(outputs)
    shape = finding.shape_of(frame, table.named) if frame.width and table.named else None
    try:
        items = [*map(shape.read, frame[shape.columns].iter_rows(named=True))] if shape else None
    except ValueError:
        items = None
    if shape and items:
        options = [item.options for item in items]
        texts = {"premise": [item.question for item in items], "hypothesis": _as_one_text(options)}
        return Copies(shape.columns, pl.DataFrame(texts), options)
    if question := columns.find(frame.columns, _QUESTIONS):
        return Copies([question], frame.select(premise=question))
    return Copies([], None)


def same_options(own: Sequence[str], theirs: Sequence[str]) -> list[int] | None:
    """Where each of some options stands among the same ones in another order."""
    if own == theirs:
        return list(range(len(own)))
    for form in (str.strip, _loose):
        free: dict[str, list[int]] = defaultdict(list)
        for position, text in enumerate(theirs):
            free[form(text)].append(position)
        if sorted(map(form, own)) == sorted(map(form, theirs)):
            return [free[form(text)].pop(0) for text in own]
    return None
