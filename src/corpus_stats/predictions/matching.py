"""Which example each prediction is for: by id, else by its texts, else by position."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import polars as pl

from corpus_stats.corpora.splits import split_value
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats import columns
from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table
from corpus_stats.predictions import by_texts
from corpus_stats.predictions.by_position import by_position
from corpus_stats.predictions.keys import POSITIONS, AlignmentError, Keys, Match, counts_rows
from corpus_stats.schema import SIDES
from corpus_stats.settings.model import ModelSettings

#: In fewer rows, answers could be ids by accident.
_FEWEST_UNNAMED = 10


def candidates(splits: Mapping[str, pl.LazyFrame], name: str | None) -> Mapping[str, pl.LazyFrame]:
    if name is None:
        return splits
    for spelling in (name, split_value(name)):
        if spelling in splits:
            return {spelling: splits[spelling]}
    raise CorpusStatsError(f"The corpus has no split {name!r}. Its splits are {listing(splits)}.")


def match(
    table: Table, keys: Keys, splits: Mapping[str, pl.LazyFrame], settings: ModelSettings
) -> Match:
    """The match with the only split that fits."""
    fits, misfits = [], []
    for split, examples in splits.items():
        try:
            fits.append(_match(table, keys, split, examples))
        except AlignmentError as misfit:
            misfits.append(misfit)
    if not fits:
        nearest = max(misfits, key=lambda misfit: misfit.near)
        if nearest.near >= 0:
            raise CorpusStatsError(str(nearest), flags=nearest.flags)
        raise CorpusStatsError(
            f"{table.name} has {table.frame.height:,} predictions, but "
            f"{'; '.join(map(str, misfits))}. Check the file and {option('split')}. To join a "
            "part of a split, give the file a column of ids, or the texts.",
            flags=["--split"],
        )
    fits = [fit for fit in fits if not fit.how.startswith("by position")] or fits
    fits = [fit for fit in fits if not fit.changed] or fits
    # Where ids restart in each split, a short file's ids are also the start of a longer split.
    whole = [fit for fit in fits if not fits[1:] or missing(fit.rows, splits[fit.split]).is_empty()]
    whole = [fit for fit in whole if not whole[1:] or fit.rows.height >= _count(splits[fit.split])]
    if len(whole) != 1:
        raise CorpusStatsError(
            f"{table.name} fits each of the splits {listing(fit.split for fit in whole or fits)}. "
            f"Say which with {option('split')}.",
            flags=["--split"],
        )
    return without_changed(whole[0], table, keys.noun, settings, "texts")


def without_changed(
    found: Match, table: Table, noun: str, settings: ModelSettings, what: str
) -> Match:
    """An answer to another version of an example says nothing about this one."""
    if not found.changed:
        return found
    counted = f"{len(found.changed):,} of {table.frame.height:,} rows"
    kept = found.rows.filter(~pl.col("row").is_in(found.changed))
    if settings.as_given and len(found.rows) - len(kept) >= len(found.changed):
        note = f"The {what} differ from the corpus's in {counted}, which are joined as given."
        return replace(found, notes=[*found.notes, note], changed=[])
    if not settings.allow_partial:
        override = (
            f", or {option('as_given', True)} to count them" if len(kept) < len(found.rows) else ""
        )
        raise table.error(
            found.changed[0],
            f"the {what} differ from the corpus's ({counted} do), as if these {noun}s were from "
            f"another version of it. Pass {option('allow_partial', True)} to leave them "
            f"out{override}.",
            "--allow-partial",
        )
    note = f"The {what} differ from the corpus's in {counted}, which are left out."
    return replace(found, rows=kept, notes=[*found.notes, note], changed=[])


def _count(examples: pl.LazyFrame) -> int:
    """How many predictions a split needs."""
    rows, gold = examples.select(pl.len(), pl.sum("gold")).collect().row(0)
    return int(gold or rows)


def missing(rows: pl.DataFrame, examples: pl.LazyFrame) -> pl.DataFrame:
    """The labelled examples that have no prediction."""
    needed = examples.filter("gold").select("example", "example_id")
    return needed.join(rows.lazy(), on="example", how="anti").sort("example").collect()


def _match(table: Table, keys: Keys, split: str, examples: pl.LazyFrame) -> Match:
    corpus = examples.select("example", "example_id", "pair", "gold").sort("example").collect()
    if (texts := keys.texts) is None or not by_texts.are_the_examples(texts, examples):
        keys = replace(keys, texts=None, ids=keys.ids or _unnamed_ids(table, corpus))
        found = _by_ids(table, keys, split, corpus, examples)
        return found or by_position(table, keys, corpus, split)

    def by_their_texts() -> Match:
        lone = "options" in examples.collect_schema()
        found = by_texts.by_texts(table, texts, split, examples, keys.noun, lone, keys.files)
        return _checked(found, by_texts.differing(texts, found, examples), table, keys.noun)

    try:
        if found := _by_ids(table, keys, split, corpus, examples):
            if (other := by_texts.differing(texts, found, examples)).is_empty():
                return found
            outcome: Match | AlignmentError = _checked(found, other, table, keys.noun)
    except AlignmentError as error:
        outcome = error
    else:
        if not found:
            return by_their_texts()
    # Where the ids mislead and every text is known, the ids are of something else. A tool numbers
    # the samples of its log itself, so there a few changed texts leave no doubt either.
    with suppress(AlignmentError):
        lost = isinstance(outcome, AlignmentError) and keys.files is not None
        if not keys.given and (not (other_way := by_their_texts()).changed or lost):
            return other_way
    if isinstance(outcome, AlignmentError):
        raise outcome
    return outcome


def _unnamed_ids(table: Table, corpus: pl.DataFrame) -> list[str]:
    """Columns that hold nothing but the corpus's ids, each once, whatever they are called."""
    known = corpus["example_id"].drop_nulls().implode()
    if table.frame.width < 2 or table.frame.height < _FEWEST_UNNAMED:
        return []
    return [c.name for c in table.frame if c.is_unique().all() and c.is_in(known).all()]


def _checked(found: Match, other: pl.DataFrame, table: Table, noun: str) -> Match:
    """`other` are the rows whose texts differ from those of their examples."""
    # A tool may have put every question together in its own way, so the options alone will do.
    if set(SIDES) <= set(other.columns) and other["premise"].sum() * 2 > len(found.rows):
        other = other.filter("hypothesis")
    if len(other) * 2 > len(found.rows):
        message = (
            f"the texts are not those of the {noun} with that id in the split {found.split!r}. "
            f"Check {option('split')} and {option('id_column')}."
        )
        raise AlignmentError(table.error(other["row"][0], message, "--split", "--id-column"))
    return replace(found, changed=sorted({*found.changed, *other["row"]}))


def _by_ids(
    table: Table, keys: Keys, split: str, corpus: pl.DataFrame, examples: pl.LazyFrame
) -> Match | None:
    has_texts = keys.texts is not None
    whole_texts = keys.texts is not None and keys.texts.width > 1
    for name in keys.ids:
        ids, own = table.frame[name].str.strip_chars(), _own_ids(name, corpus, examples)
        if not own.count():
            continue
        ids, own = _spelt_alike(ids, own)
        # A field of the same name in the corpus leaves no doubt about what the column is.
        weak = name in keys.doubtful and (own.name != "metadata" or whole_texts)
        in_order = weak and own.name not in POSITIONS and counts_rows(ids)
        known = ids.is_in(own.implode())
        # Most of a doubtful column's values being ids, it is meant as ids, a few of them wrong.
        meant = not in_order and known.sum() * 2 > len(known)
        if weak and not (known.all() or (meant and not has_texts)):
            continue
        if weak and not known.all() and _numbers_every_row(name, ids, corpus):
            continue
        if has_texts and own.filter(own.is_in(ids.implode())).is_duplicated().any():
            continue
        found = _by_id(table, ids, corpus.with_columns(example_id=own), split, keys.noun)
        if in_order and not has_texts and not found.rows["row"].is_sorted():
            doubt = f"{name!r} may be the corpus's id, or may only count the rows"
            return replace(found, doubt=(doubt, "If it only counts them, remove that column"))
        return found
    return None


def _spelt_alike(ids: pl.Series, own: pl.Series) -> tuple[pl.Series, pl.Series]:
    """A spreadsheet turns the id 12 into 12.0, and some files write Q12 for it."""
    if ids.is_in(own.implode()).all():
        return ids, own
    ids, own = (cells.str.replace(r"^(\d+)\.0+$", "$1") for cells in (ids, own))
    bare = ids.str.replace(r"^[A-Za-z]+[-_ ]?(\d+)$", "$1")
    return bare if bare.is_in(own.implode()).all() else ids, own


def _numbers_every_row(name: str, ids: pl.Series, corpus: pl.DataFrame) -> bool:
    """Whether shuffled numbers, some of which are no ids, are the positions of all the rows."""
    whole = len(ids) in (corpus.height, corpus["gold"].sum())
    in_order = ids.cast(pl.Int64, strict=False).sort()
    return whole and columns.fold(name) not in POSITIONS and counts_rows(in_order)


def _own_ids(name: str, corpus: pl.DataFrame, examples: pl.LazyFrame) -> pl.Series:
    """What the corpus has to compare a column with: a field of that name, or else its ids."""
    if columns.fold(name) in POSITIONS:
        return corpus[columns.fold(name)].cast(pl.String)
    field, ids = name.rpartition(".")[2], corpus["example_id"]
    listed = columns.fold(field) in columns.ROLES["pair_id"] and ids.count()
    if not listed and re.fullmatch(r"[\w -]+", field) and "metadata" in examples.collect_schema():
        value = pl.col("metadata").str.json_path_match(f"$['{field}']")
        own = examples.select("example", value).sort("example").collect()["metadata"]
        if own.count() and (own.is_unique().all() or not ids.count()):
            return own
    return ids


def _by_id(table: Table, ids: pl.Series, corpus: pl.DataFrame, split: str, noun: str) -> Match:
    how, own = f"by id ({ids.name})", corpus["example_id"]
    known = ids.is_in(own.implode())
    if len(unknown := (~known).arg_true()):
        message = (
            f"the id {shown(ids[unknown[0]])} is not in the split {split!r}, whose ids look like "
            f"{shown(own.drop_nulls()[0])} ({len(unknown):,} of {len(ids):,} ids are unknown). "
            f"Check {option('split')} and {option('id_column')}."
        )
        refusal = table.error(unknown[0], message, "--split", "--id-column")
        raise AlignmentError(refusal, int(known.sum()))
    shared = own.filter(own.is_duplicated() & own.is_in(ids.implode()))
    if len(shared):
        for rows in (corpus, corpus.filter("gold")):
            if rows["example_id"].equals(ids):
                in_order = rows.select("example").with_row_index("row")
                return Match(split, in_order, f"{how} and position")
        raise AlignmentError(
            f"Several {noun}s of the split {split!r} have the id {shown(shared[0])}, so ids cannot "
            f"match them. Give {table.name} the texts, or the corpus's rows in their order.",
            len(ids),
        )
    if len(again := (~ids.is_first_distinct()).arg_true()):
        first = table.lines[(ids == ids[again[0]]).arg_true()[0]]
        message = f"the id {shown(ids[again[0]])} is on {table.unit} {first} too. Keep one."
        raise AlignmentError(table.error(again[0], message), len(ids))
    joined = ids.to_frame("example_id").with_row_index("row").join(corpus, on="example_id")
    return Match(split, joined.select("row", "example").sort("example"), how)
