"""Which pair each prediction is for: by id, else by the two texts, else by position."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.formats import columns
from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table
from corpus_stats.schema import SIDES

#: Often just the number of the row, so these count as ids only if the corpus has every value.
_COUNTERS = ("idx", "index")


@dataclass(frozen=True)
class Keys:
    """The columns of a predictions file that say which pair a row is about."""

    ids: list[str]
    texts: tuple[str, str] | None
    #: Whether the user named the id column.
    given: bool = False


@dataclass(frozen=True)
class Match:
    split: str
    #: `row` of the file and its `pair`, in the order of the pairs.
    rows: pl.DataFrame
    how: str
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class _Misfit(CorpusStatsError):
    """The predictions are not for this split. `near` ranks how nearly they are."""

    def __init__(self, message: object, near: int = 0) -> None:
        super().__init__(str(message))
        self.near = near


def has_gold() -> pl.Expr:
    return pl.col("label").is_not_null() | pl.col("score").is_not_null()


def find_keys(table: Table, id_column: str | None) -> Keys:
    names = table.frame.columns
    texts = columns.text_columns(names)
    if id_column:
        return Keys([columns.chosen(names, id_column, "--id-column", table.name)], texts, True)
    found = (columns.find(names, [name]) for name in (*columns.ROLES["pair_id"], "pair"))
    return Keys([name for name in found if name and (table.frame[name] != "").any()], texts)


def match(table: Table, keys: Keys, splits: Mapping[str, pl.LazyFrame]) -> Match:
    """The match with the only split that fits."""
    fits, misfits = [], []
    for split, pairs in splits.items():
        try:
            fits.append(_match(table, keys, split, pairs))
        except _Misfit as misfit:
            misfits.append(misfit)
    if not fits:
        nearest = max(misfits, key=lambda misfit: misfit.near)
        if nearest.near >= 0:
            raise CorpusStatsError(str(nearest))
        raise CorpusStatsError(
            f"{table.name} has {table.frame.height:,} predictions, but "
            f"{'; '.join(map(str, misfits))}. Check the file and --split. To join a part of a "
            "split, give the file a column of ids or the two texts."
        )
    # Where ids restart in each split, a short file's ids are also the start of a longer split.
    whole = [fit for fit in fits if not fits[1:] or missing(fit.rows, splits[fit.split]).is_empty()]
    whole = [fit for fit in whole if not whole[1:] or fit.rows.height >= _count(splits[fit.split])]
    if len(whole) != 1:
        raise CorpusStatsError(
            f"{table.name} fits each of the splits {listing(fit.split for fit in whole or fits)}. "
            "Say which with --split."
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
    has_ids = corpus["pair_id"].count() > 0
    for name in keys.ids:
        ids, kind = table.frame[name].str.strip_chars(), columns.fold(name)
        own = corpus["pair"].cast(pl.String) if kind == "pair" else corpus["pair_id"]
        if kind != "pair" and not has_ids:
            continue
        if not ids.is_in(own.implode()).all():  # A spreadsheet turns the id 12 into 12.0.
            ids, own = (cells.str.replace(r"^(\d+)\.0+$", "$1") for cells in (ids, own))
        weak = not keys.given and kind in (*_COUNTERS, "pair")
        counts_rows = weak and kind != "pair" and _counts_rows(ids)
        known = ids.is_in(own.implode())
        if weak and (keys.texts or not known.all()) and not _agree(known, counts_rows, keys):
            continue
        if own.filter(own.is_in(ids.implode())).is_duplicated().any() and keys.texts:
            continue
        found = _by_id(table, ids, corpus.with_columns(pair_id=own), split)
        if keys.texts:
            _check_texts(table, keys.texts, found, pairs)
        if counts_rows and not found.rows["row"].is_sorted():
            found.warnings.append(
                f"{name!r} is taken as the corpus's id, which puts the rows in another order. "
                "If it only counts the rows, remove that column."
            )
        return found
    if keys.texts:
        return _by_texts(table, keys.texts, split, pairs)
    return _by_position(table, keys, corpus, split)


def _agree(known: pl.Series, counts_rows: bool, keys: Keys) -> bool:
    """Whether a counter is plainly meant as ids, a few of which are wrong."""
    return not keys.texts and not counts_rows and known.sum() * 2 > len(known)


def _counts_rows(ids: pl.Series) -> bool:
    numbers = ids.cast(pl.Int64, strict=False)
    return (
        not numbers.has_nulls()
        and numbers[0] in (0, 1)
        and (numbers.diff().drop_nulls() == 1).all()
    )


def _by_id(table: Table, ids: pl.Series, corpus: pl.DataFrame, split: str) -> Match:
    how, own = f"by id ({ids.name})", corpus["pair_id"]
    known = ids.is_in(own.implode())
    if len(unknown := (~known).arg_true()):
        message = (
            f"the id {shown(ids[unknown[0]])} is not in the split {split!r}, whose ids look like "
            f"{shown(own.drop_nulls()[0])} ({len(unknown):,} of {len(ids):,} ids are unknown). "
            "Check --split and --id-column."
        )
        raise _Misfit(table.error(unknown[0], message), int(known.sum()))
    shared = own.filter(own.is_duplicated() & own.is_in(ids.implode()))
    if len(shared):
        for rows in (corpus, corpus.filter("gold")):
            if rows["pair_id"].equals(ids):
                return Match(
                    split, rows.select("pair").with_row_index("row"), f"{how} and position"
                )
        raise _Misfit(
            f"Several pairs of the split {split!r} have the id {shown(shared[0])}, so ids cannot "
            f"match them. Give {table.name} the two texts, or the corpus's rows in their order.",
            len(ids),
        )
    if len(again := (~ids.is_first_distinct()).arg_true()):
        first = table.lines[(ids == ids[again[0]]).arg_true()[0]]
        message = f"the id {shown(ids[again[0]])} is on {table.unit} {first} too. Keep one."
        raise _Misfit(table.error(again[0], message), len(ids))
    joined = ids.to_frame("pair_id").with_row_index("row").join(corpus, on="pair_id")
    return Match(split, joined.select("row", "pair").sort("pair"), how)


def _exact(text: pl.Expr) -> pl.Expr:
    return text


def _loose(text: pl.Expr) -> pl.Expr:
    """What is left of a text after lower-casing, tokenising or a trip through a spreadsheet."""
    return text.str.normalize("NFKC").str.to_lowercase().str.replace_all(r"""[\s"'`‘’“”]+""", "")


def _file_texts(table: Table, texts: tuple[str, str]) -> pl.DataFrame:
    both = {side: table.frame[name] for side, name in zip(SIDES, texts, strict=True)}
    return pl.DataFrame(both).with_row_index("row")


def _check_texts(table: Table, texts: tuple[str, str], found: Match, pairs: pl.LazyFrame) -> None:
    both = found.rows.lazy().join(_file_texts(table, texts).lazy(), on="row").join(pairs, on="pair")
    other = [_loose(pl.col(side)) != _loose(pl.col(f"{side}_right")) for side in SIDES]
    rows = both.filter(pl.all_horizontal(other) | other[1]).select("row").collect()["row"].sort()
    message = f"the texts are not those of the pair with that id in the split {found.split!r}"
    if len(rows) * 2 > found.rows.height:
        raise _Misfit(table.error(rows[0], f"{message}. Check --split and --id-column."))
    if len(rows):
        where = f"{table.unit} {table.lines[rows[0]]}"
        found.warnings.append(f"On {len(rows):,} of the rows, first on {where}, {message}.")


def _by_texts(table: Table, texts: tuple[str, str], split: str, pairs: pl.LazyFrame) -> Match:
    def keyed(form: Callable[[pl.Expr], pl.Expr]) -> tuple[pl.DataFrame, pl.DataFrame]:
        sides = [form(pl.col(side)) for side in SIDES]
        file = _file_texts(table, texts).with_columns(sides)
        own = pairs.select("pair", *sides, gold=has_gold()).join(file.lazy(), on=SIDES, how="semi")
        return file, own.sort("pair").collect()

    for form in (_exact, _loose):
        file, corpus = keyed(form)
        if not len(unknown := file.join(corpus, on=SIDES, how="anti")["row"].sort()):
            break
    else:
        message = (
            f"no pair of the split {split!r} has these two texts ({len(unknown):,} of "
            f"{file.height:,} rows are unknown). Check --split, or give the file ids."
        )
        raise _Misfit(table.error(unknown[0], message), file.height - len(unknown))
    # The nth copy of a pair takes its nth prediction. Unlabelled copies may have been left out.
    turn = pl.int_range(pl.len()).over(SIDES)
    counts = file.group_by(SIDES).len("given")
    corpus = corpus.join(counts, on=SIDES, maintain_order="left").filter(
        pl.col("gold") | (pl.col("given") > pl.col("gold").sum().over(SIDES))
    )
    corpus = corpus.with_columns(turn=pl.when(pl.col("given") > 1).then(turn).otherwise(0))
    file = file.with_columns(turn=turn)
    if len(again := file.join(corpus, on=[*SIDES, "turn"], how="anti")["row"].sort()):
        message = f"this pair is in the file more often than in the split {split!r}. Keep one."
        raise _Misfit(table.error(again[0], message), file.height)
    rows = corpus.join(file, on=[*SIDES, "turn"]).select("row", "pair").sort("pair")
    found = Match(split, rows, "by the two texts")
    if form is _loose:
        found.notes.append("Texts were compared without case, spaces or quotation marks.")
    if copies := rows.height - file.height:
        found.notes.append(
            f"Repeated pairs that share one prediction with their first: {copies:,}."
        )
    return found


def _by_position(table: Table, keys: Keys, corpus: pl.DataFrame, split: str) -> Match:
    count, labelled = table.frame.height, corpus.filter("gold")
    if count not in (corpus.height, labelled.height):
        has = (
            f"the split {split!r} has {corpus.height:,} rows, {labelled.height:,} of them labelled"
        )
        raise _Misfit(has, -1)
    pairs, which = (corpus, "all") if count == corpus.height else (labelled, "labelled")
    found = Match(split, pairs.select("pair").with_row_index("row"), f"by position ({which} rows)")
    for name in keys.ids[:1]:
        numbers = table.frame[name].str.strip_chars().cast(pl.Int64, strict=False)
        if not numbers.has_nulls() and _counts_rows(numbers.sort()):
            rows = pairs.select(row=numbers.arg_sort(), pair="pair")
            return Match(split, rows, f"by position ({which} rows, in the order of {name})")
        if keys.given:
            raise _Misfit(
                f"The split {split!r} has no ids to match {name!r} with. "
                "Run the corpus again with its --id-column, or drop this one."
            )
        if numbers.has_nulls() or not (numbers.is_sorted() and numbers.is_unique().all()):
            found.warnings.append(
                f"{name!r} matches no ids of the corpus, so the rows are taken in their order."
            )
    return found
