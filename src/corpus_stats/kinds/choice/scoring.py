"""From what a model says of each option to the option that it picks, and its credit."""

import polars as pl

from corpus_stats.kinds.choice.items import letter
from corpus_stats.schema import CORRECT, SWAPPED, UNPARSED

#: The share of an item's pick that went to right options. Without any, the item judges nothing.
CREDIT = pl.when(pl.first("n_right") > 0).then((pl.col("share") * pl.col("right")).sum())


def shares(predictions: pl.DataFrame, options: pl.DataFrame) -> pl.DataFrame:
    """The options of the items that were answered, in each order, with their share of the pick.

    Options that tie share it equally: to take the first would favour a layout that puts the right
    one there.
    """
    confident = pl.when(pl.col("predicted") == CORRECT).then("confidence")
    belief = pl.coalesce(confident, 1 - pl.col("confidence"), "predicted_score", 0)
    orders = []
    for column in (name for name in ("predicted", SWAPPED) if name in predictions.columns):
        said = predictions.select("pair", said=column, belief=belief).drop_nulls("said")
        rows = said.join(options, on="pair", maintain_order="left")
        marked = pl.col("said") == CORRECT
        among = pl.when(marked == marked.any().over("item")).then("belief")
        rows = rows.with_columns(among=among)
        best = (pl.col("among") == pl.col("among").max().over("item")).fill_null(False)
        rows = rows.with_columns(best=best & (pl.col("said") != UNPARSED))
        share = (pl.col("best") / pl.col("best").sum().over("item")).fill_nan(0)
        orders.append(rows.with_columns(share=share, swapped=column == SWAPPED))
    return pl.concat(orders)


def answers(predictions: pl.DataFrame, options: pl.DataFrame) -> pl.DataFrame:
    """A judge gets the mean of its two orders. An answer lists every option that has a share."""
    picked = pl.col("letter").filter(pl.col("share") > 0).unique(maintain_order=True)
    return (
        shares(predictions, options)
        .with_columns(letter=letter(pl.col("option")))
        .sort("pair", maintain_order=True)
        .group_by(example="item", maintain_order=True)
        .agg(answer=picked.str.join(","), credit=CREDIT / pl.col("swapped").n_unique())
        .with_columns(pl.col("answer").replace("", None))
    )
