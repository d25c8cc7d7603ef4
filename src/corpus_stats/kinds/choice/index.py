"""A split's items, as predictions are matched to them."""

from dataclasses import dataclass

import polars as pl

from corpus_stats.kinds import CORRECT


@dataclass(frozen=True)
class ItemIndex:
    """Each list has an entry for each item."""

    ids: list[str | None]
    first_pairs: list[int]
    questions: list[str]
    options: list[list[str]]
    #: The positions of its right options.
    right: list[list[int]]

    def __len__(self) -> int:
        return len(self.ids)


def known(pairs: pl.LazyFrame) -> ItemIndex:
    right = pl.col("option").filter(pl.col("label") == CORRECT)
    items = (
        pairs.group_by(item=(pl.col("option") == 0).cum_sum(), maintain_order=True)
        .agg(pl.first("pair_id", "pair", "premise"), "hypothesis", right)
        .drop("item")
        .collect()
    )
    return ItemIndex(*(column.to_list() for column in items))
