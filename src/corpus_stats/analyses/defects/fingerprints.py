"""Each example's texts as one 64-bit hash, so that no corpus need be held in memory."""

from collections.abc import Sequence

import polars as pl

from corpus_stats.schema import SIDES
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read


def fingerprints(
    shard: File, examples: list[File], sides: Sequence[str], **more: pl.Expr
) -> pl.DataFrame:
    """A shard's example, texts, empty, label and key; and if any pair has `more`.

    `texts` is the same for any order of the options. `key` tells answers apart: it is an item's
    right texts and not their letters, and it is null where there is no answer.
    """
    pairs = (
        read(shard)
        .select(
            "pair",
            # Twelve bits are spared, so that an item's hashes add up without overflow.
            texts=pl.struct(*SIDES).hash() // 2**12,
            hypothesis=pl.col("hypothesis").hash() // 2**12,
            empty=pl.any_horizontal(pl.col(sides).str.strip_chars() == ""),
            **more,
        )
        .collect()
    )
    own = read(examples).filter(pl.col("pair").is_between(pairs["pair"][0], pairs["pair"][-1]))
    found = own.with_columns(label=pl.col("gold").cast(pl.Categorical)).collect()
    if "keys" not in found.columns:
        key = pl.when(found["gold"].is_not_null()).then(found["gold"].hash())
        return pairs.drop("pair", "hypothesis").hstack(found.select("example", "label", key=key))
    at = found["pair"].search_sorted(pairs["pair"], "right") - 1
    right = found["keys"].gather(at).list.contains(pairs["pair"] - found["pair"].gather(at))
    items = (
        pairs.with_columns(right=right)
        .group_by(at, maintain_order=True)
        .agg(
            pl.sum("texts"),
            pl.any("empty", *more),
            key=pl.col("hypothesis").filter("right").sum().replace(0, None),
        )
    )
    return items.drop(at.name).hstack(found.select("example", "label"))
