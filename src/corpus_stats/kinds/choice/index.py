"""A split's items, in the form that the matcher compares."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

import polars as pl

from corpus_stats.predictions import by_texts
from corpus_stats.schema import CORRECT

_LOST = re.compile(by_texts.LOST)


@lru_cache(maxsize=2**17)  # Each of many models asks about the same options.
def loose(text: str) -> str:
    return _LOST.sub("", unicodedata.normalize("NFKC", text).lower())


#: Each item's options, in whatever order they come.
_AS_ONE = pl.col("options").list.eval(by_texts.loose(pl.element())).list.sort().list.join("\0")


def as_one_text(options: Sequence[Sequence[str]]) -> pl.Series:
    lists = pl.Series("options", options, pl.List(pl.String))
    return lists.to_frame().select(_AS_ONE.alias("")).to_series()


class ItemIndex:
    """Each list has an entry for each item of a split."""

    def __init__(self, pairs: pl.LazyFrame) -> None:
        names = pairs.collect_schema()
        own = [name for name in ("pair", "premise", "metadata", "record") if name in names]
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
    def records(self) -> list[str | None]:
        """Each item as its file had it, in JSON. It is empty for items that no file had."""
        return self._items["record"].to_list() if "record" in self._items.columns else []

    @cached_property
    def as_texts(self) -> pl.Series:
        return self._items.select(_AS_ONE).to_series()

    @cached_property
    def examples(self) -> pl.LazyFrame:
        gold = pl.col("right").list.len() > 0
        return self._items.lazy().with_columns(gold=gold, hypothesis=_AS_ONE)


def same_options(own: Sequence[str], theirs: Sequence[str]) -> list[int] | None:
    """Where each of some options stands among the same ones in another order."""
    if own == theirs:
        return list(range(len(own)))
    for form in (str.strip, loose):
        free: dict[str, list[int]] = defaultdict(list)
        for position, text in enumerate(theirs):
            free[form(text)].append(position)
        if sorted(map(form, own)) == sorted(map(form, theirs)):
            return [free[form(text)].pop(0) for text in own]
    return None
