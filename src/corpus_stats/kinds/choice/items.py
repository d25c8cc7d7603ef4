"""Which options make each item, and which items repeat each other's texts."""

import json
import re
from collections.abc import Sequence
from itertools import chain, product
from string import ascii_uppercase

import numpy as np
import polars as pl

from corpus_stats.corpora.items.finding import PASSAGES
from corpus_stats.cues.ngrams import mixed, stable_ids
from corpus_stats.formats import columns, limits
from corpus_stats.kinds.kind import Links
from corpus_stats.schema import CORRECT

#: A to Z and then AA, as a spreadsheet names its columns.
_SPELT = chain.from_iterable(product(ascii_uppercase, repeat=n) for n in (1, 2, 3))
_LETTERS = pl.Series(["".join(next(_SPELT)) for _ in range(limits.OPTIONS)])
#: A question or a set of options that more items share is a stock phrase, and ties none together.
#: So is one option, such as "all of the above". As one group, its items could show no shortcut.
_MOST_SHARING, _MOST_SHARING_AN_OPTION = 6, 3
_REPLIES = re.compile("chosen|rejected|output|response|completion|conversation|reply|humanref")
_STARTS = pl.col("option") == 0


def letter(position: pl.Expr) -> pl.Expr:
    return pl.lit(_LETTERS).gather(position)


def _ids(texts: pl.Series) -> np.ndarray:
    plain = texts.str.to_lowercase().str.replace_all(r"\s+", " ").str.strip_chars()
    return stable_ids(plain).astype(np.int64)


def _hashed(pairs: pl.LazyFrame) -> pl.DataFrame:
    """A row for each option, with numbers in place of texts. `texts` adds up to the item's."""
    rows = pairs.select("pair", "option", "premise", "hypothesis", "label").collect()
    first, text = rows["option"] == 0, _ids(rows["hypothesis"])
    return rows.select(
        "pair",
        "option",
        right=pl.col("label") == CORRECT,
        question=pl.Series(_ids(rows["premise"].filter(first))).gather(first.cum_sum() - 1),
        text=text,
        texts=pl.Series(mixed(text) >> 16).cast(pl.Int64),
        exact=pl.col("hypothesis").str.strip_chars().hash(),
    )


def gathered(pairs: pl.LazyFrame) -> pl.DataFrame:
    """A shard's rows of `examples`. An item's own id is of its texts, in any order of options."""
    right, n = pl.col("right"), pl.len().cast(pl.Int64)
    items = (
        _hashed(pairs)
        .with_columns(letter=letter(pl.col("option")))
        .group_by(item=_STARTS.cum_sum(), maintain_order=True)
        .agg(
            pl.first("pair"),
            n_pairs=n,
            gold=pl.col("letter").filter(right).str.join(","),
            group_id=pl.sum("texts") ^ pl.first("question"),
            keys=pl.col("option").filter(right).cast(pl.Int64),
            n_right=pl.when(right.count() > 0).then(right.sum()).cast(pl.Int64),
            repeats=pl.col("exact").n_unique() < n,
        )
    )
    chance = pl.col("n_right") / pl.col("n_pairs")
    return items.drop("item").with_columns(pl.col("gold").replace("", None), chance=chance)


def are_replies(pairs: pl.DataFrame) -> bool:
    """Whether the items are pairs of replies for a judge, by the names of their file's columns."""
    names = json.loads(pairs["record"][0] or "{}") if pairs["option"].max() == 1 else {}
    return sum(bool(_REPLIES.search(columns.fold(name))) for name in names) > 1 or any(
        columns.fold(name) in ("responses", "completions", "outputs") for name in names
    )


def _passages(pairs: pl.LazyFrame) -> pl.Series:
    """A number for the text that each item asks about, where its record has one."""
    records = pairs.select(pl.col("record").drop_nulls()).collect().to_series()
    if not (name := columns.find(list(json.loads(records[0])), PASSAGES)):
        return pl.repeat(None, len(records), dtype=pl.Int64, eager=True)
    texts = pl.Series([str(json.loads(record).get(name) or "") for record in records])
    return pl.Series(_ids(texts)).set(texts.str.strip_chars() == "", None)


def links(shards: Sequence[pl.LazyFrame], grouped: bool) -> Links:
    """Copies and the questions of one passage belong together. So may items that share less."""
    rows = pl.concat(map(_hashed, shards)).with_columns(example=_STARTS.cum_sum() - 1)
    items = rows.group_by("example", maintain_order=True).agg(pl.first("question"), pl.sum("texts"))
    certain = [items.select("example", key=pl.col("texts") ^ pl.col("question"))]
    if grouped:  # The user has said which others belong together.
        return Links(certain)
    passages = items.select("example", key=pl.concat(map(_passages, shards))).drop_nulls()
    # What most of the items share is an instruction, and ties none of them together.
    certain.append(passages.filter(pl.len().over("key") <= len(items) / 2))
    keys = [(items, "question", _MOST_SHARING), (items, "texts", _MOST_SHARING)]
    keys += [(rows, "text", _MOST_SHARING_AN_OPTION)]
    likely = [
        of.select("example", key=key).unique().filter(pl.len().over("key") <= most)
        for of, key, most in keys
    ]
    return Links(certain, likely)


def options_of(examples: pl.DataFrame) -> pl.DataFrame:
    """A row for each option of these items, in order, with what tests against chance need."""
    return (
        examples.with_columns(
            option=pl.int_ranges("n_pairs"),
            cluster=pl.col("group_id").rank("dense").cast(pl.Int64) - 1,
            shares_cluster=pl.col("group_id").is_duplicated(),
        )
        .explode("option")
        .select(
            pl.col("pair") + pl.col("option"),
            pl.col("option", "n_right", "chance", "cluster", "shares_cluster", "fold"),
            item="example",
            n_options="n_pairs",
            right=pl.col("keys").list.contains(pl.col("option")),
        )
    )
