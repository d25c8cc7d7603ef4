"""The columns that say which pair a prediction is for, and what matching by them gives."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import columns
from corpus_stats.formats.table import Table

#: Often just the number of the row, so these count as ids only if the corpus has the values.
_COUNTERS = ("idx", "index", "pair")
_LIKE_AN_ID = re.compile(
    r"(?i)(?:.*[\W_]|(?-i:.*[a-z](?=[A-Z]))|doc|sample|example|item|question|row|test|[pqs])?"
    r"(?:u?uid|guid|id|idx|index)|row|(?:row|line|item|sample|example)[\W_]?(?:no|num|number)"
)
#: Such ids name a class or a run, unless nearly every row has its own.
_OF_A_CLASS = re.compile(r"(?i)label|class|pred|gold|answer|choice|option|token|model|^run")


@dataclass(frozen=True)
class Keys:
    """The columns of a predictions file that say which pair a row is about."""

    ids: list[str]
    texts: tuple[str, str] | None
    #: Whether the user named the id column.
    given: bool = False
    #: Those of `ids` that may hold positions, or ids of something else.
    doubtful: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Match:
    split: str
    #: `row` of the file and its `pair`, in the order of the pairs.
    rows: pl.DataFrame
    how: str
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class AlignmentError(CorpusStatsError):
    """The predictions are not for this split. `near` ranks how nearly they are."""

    def __init__(
        self, message: str | CorpusStatsError, near: int = 0, *, flags: Iterable[str] = ()
    ) -> None:
        super().__init__(str(message), flags=getattr(message, "flags", flags))
        self.near = near


def has_gold() -> pl.Expr:
    return pl.col("label").is_not_null() | pl.col("score").is_not_null()


def find_keys(table: Table, id_column: str | None, prediction_column: str | None = None) -> Keys:
    frame = table.frame
    texts = columns.text_columns(frame.columns)
    if id_column:
        given = columns.chosen(frame.columns, id_column, "--id-column", table.name)
        return Keys([given], texts, True)
    found = (columns.find(frame.columns, [name]) for name in (*columns.ROLES["pair_id"], "pair"))
    usual = [name for name in found if name and (frame[name] != "").any()]
    free = [name for name in frame.columns if name not in (*usual, prediction_column)]
    others = [name for name in free if _is_like_an_id(frame[name])]
    counters = [name for name in usual if columns.fold(name.rpartition(".")[2]) in _COUNTERS]
    return Keys([*usual, *others], texts, doubtful=frozenset([*counters, *others]))


def _is_like_an_id(cells: pl.Series) -> bool:
    name = cells.name.rpartition(".")[2].strip()[:100]
    if not _LIKE_AN_ID.fullmatch(name):
        return False
    if _OF_A_CLASS.search(name):
        return cells.n_unique() > max(5, 0.8 * len(cells))
    return cells.n_unique() * 2 > len(cells)


def counts_rows(ids: pl.Series) -> bool:
    numbers = ids.cast(pl.Int64, strict=False)
    return (
        not numbers.has_nulls()
        and numbers[0] in (0, 1)
        and (numbers.diff().drop_nulls() == 1).all()
    )
