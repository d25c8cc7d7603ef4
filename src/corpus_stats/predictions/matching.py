"""Which pair each prediction is for: by id, else by the two texts, else by position."""

import re
from collections.abc import Mapping

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.formats import columns
from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table
from corpus_stats.predictions.by_position import by_position
from corpus_stats.predictions.by_texts import by_texts, check_texts
from corpus_stats.predictions.keys import AlignmentError, Keys, Match, counts_rows, has_gold


def match(table: Table, keys: Keys, splits: Mapping[str, pl.LazyFrame]) -> Match:
    """The match with the only split that fits."""
    fits, misfits = [], []
    for split, pairs in splits.items():
        try:
            fits.append(_match(table, keys, split, pairs))
        except AlignmentError as misfit:
            misfits.append(misfit)
    if not fits:
        nearest = max(misfits, key=lambda misfit: misfit.near)
        if nearest.near >= 0:
            raise CorpusStatsError(str(nearest), flags=nearest.flags)
        raise CorpusStatsError(
            f"{table.name} has {table.frame.height:,} predictions, but "
            f"{'; '.join(map(str, misfits))}. Check the file and --split. To join a part of a "
            "split, give the file a column of ids or the two texts.",
            flags=["--split"],
        )
    # Where ids restart in each split, a short file's ids are also the start of a longer split.
    whole = [fit for fit in fits if not fits[1:] or missing(fit.rows, splits[fit.split]).is_empty()]
    whole = [fit for fit in whole if not whole[1:] or fit.rows.height >= _count(splits[fit.split])]
    if len(whole) != 1:
        raise CorpusStatsError(
            f"{table.name} fits each of the splits {listing(fit.split for fit in whole or fits)}. "
            "Say which with --split.",
            flags=["--split"],
        )
    return whole[0]


def _count(pairs: pl.LazyFrame) -> int:
    """How many predictions a split needs."""
    rows, gold = pairs.select(pl.len(), has_gold().sum()).collect().row(0)
    return int(gold or rows)


def missing(rows: pl.DataFrame, pairs: pl.LazyFrame) -> pl.DataFrame:
    """The labelled pairs that have no prediction."""
    needed = pairs.filter(has_gold()).select("pair", "pair_id")
    return needed.join(rows.lazy(), on="pair", how="anti").sort("pair").collect()


def _match(table: Table, keys: Keys, split: str, pairs: pl.LazyFrame) -> Match:
    corpus = pairs.select("pair", "pair_id", gold=has_gold()).sort("pair").collect()
    for name in keys.ids:
        ids, own = table.frame[name].str.strip_chars(), _own_ids(name, corpus, pairs)
        if not own.count():
            continue
        if not ids.is_in(own.implode()).all():  # A spreadsheet turns the id 12 into 12.0.
            ids, own = (cells.str.replace(r"^(\d+)\.0+$", "$1") for cells in (ids, own))
        # A field of the same name in the corpus leaves no doubt about what the column is.
        weak = name in keys.doubtful and (own.name != "metadata" or keys.texts is not None)
        in_order = weak and own.name != "pair" and counts_rows(ids)
        known = ids.is_in(own.implode())
        # Most of a doubtful column's values being ids, it is meant as ids, a few of them wrong.
        meant = not in_order and known.sum() * 2 > len(known)
        if weak and (keys.texts or not (known.all() or meant)):
            continue
        if weak and not known.all() and _numbers_every_row(name, ids, corpus):
            continue
        if own.filter(own.is_in(ids.implode())).is_duplicated().any() and keys.texts:
            continue
        found = _by_id(table, ids, corpus.with_columns(pair_id=own), split)
        if keys.texts:
            check_texts(table, keys.texts, found, pairs)
        if in_order and not found.rows["row"].is_sorted():
            found.warnings.append(
                f"{name!r} is taken as the corpus's id, which puts the rows in another order. "
                "If it only counts the rows, remove that column."
            )
        return found
    if keys.texts:
        return by_texts(table, keys.texts, split, pairs)
    return by_position(table, keys, corpus, split)


def _numbers_every_row(name: str, ids: pl.Series, corpus: pl.DataFrame) -> bool:
    """Whether shuffled numbers, some of which are no ids, are the positions of all the rows."""
    whole = len(ids) in (corpus.height, corpus["gold"].sum())
    in_order = ids.cast(pl.Int64, strict=False).sort()
    return whole and columns.fold(name) != "pair" and counts_rows(in_order)


def _own_ids(name: str, corpus: pl.DataFrame, pairs: pl.LazyFrame) -> pl.Series:
    """What the corpus has to compare a column with: a field of that name, or else its ids."""
    if columns.fold(name) == "pair":
        return corpus["pair"].cast(pl.String)
    field = name.rpartition(".")[2]
    listed = columns.fold(field) in columns.ROLES["pair_id"] and corpus["pair_id"].count()
    if not listed and re.fullmatch(r"[\w -]+", field) and "metadata" in pairs.collect_schema():
        value = pl.col("metadata").str.json_path_match(f"$['{field}']")
        own = pairs.select("pair", value).sort("pair").collect()["metadata"]
        if own.count() and (own.is_unique().all() or not corpus["pair_id"].count()):
            return own
    return corpus["pair_id"]


def _by_id(table: Table, ids: pl.Series, corpus: pl.DataFrame, split: str) -> Match:
    how, own = f"by id ({ids.name})", corpus["pair_id"]
    known = ids.is_in(own.implode())
    if len(unknown := (~known).arg_true()):
        message = (
            f"the id {shown(ids[unknown[0]])} is not in the split {split!r}, whose ids look like "
            f"{shown(own.drop_nulls()[0])} ({len(unknown):,} of {len(ids):,} ids are unknown). "
            "Check --split and --id-column."
        )
        raise AlignmentError(
            table.error(unknown[0], message, "--split", "--id-column"), int(known.sum())
        )
    shared = own.filter(own.is_duplicated() & own.is_in(ids.implode()))
    if len(shared):
        for rows in (corpus, corpus.filter("gold")):
            if rows["pair_id"].equals(ids):
                return Match(
                    split, rows.select("pair").with_row_index("row"), f"{how} and position"
                )
        raise AlignmentError(
            f"Several pairs of the split {split!r} have the id {shown(shared[0])}, so ids cannot "
            f"match them. Give {table.name} the two texts, or the corpus's rows in their order.",
            len(ids),
        )
    if len(again := (~ids.is_first_distinct()).arg_true()):
        first = table.lines[(ids == ids[again[0]]).arg_true()[0]]
        message = f"the id {shown(ids[again[0]])} is on {table.unit} {first} too. Keep one."
        raise AlignmentError(table.error(again[0], message), len(ids))
    joined = ids.to_frame("pair_id").with_row_index("row").join(corpus, on="pair_id")
    return Match(split, joined.select("row", "pair").sort("pair"), how)
