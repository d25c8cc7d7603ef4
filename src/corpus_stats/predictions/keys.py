"""The columns that say which example a prediction is for, and what matching by them gives.

To the matcher, a split is a frame of example, example_id, pair (its first), premise, hypothesis,
gold (whether it needs an answer) and, where the corpus has it, metadata.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats import columns
from corpus_stats.formats.table import Table

#: Columns that hold what those of our own views do.
POSITIONS = ("pair", "example")
#: Often just the number of the row, so these count as ids only if the corpus has the values.
_COUNTERS = ("idx", "index", *POSITIONS)
_LIKE_AN_ID = re.compile(
    r"(?i)(?:.*[\W_]|(?-i:.*[a-z](?=[A-Z]))|doc|sample|example|item|question|row|test|[pqs])?"
    r"(?:u?uid|guid|id|idx|index)|row|item|number"
    r"|(?:row|line|item|sample|example|question)[\W_]?(?:no|num|number)"
)
#: Such ids name a class or a run, unless nearly every row has its own.
_OF_A_CLASS = re.compile(r"(?i)label|class|pred|gold|answer|choice|option|token|model|^run")


@dataclass(frozen=True)
class Keys:
    """What a predictions file says about which example each row is for."""

    #: What the corpus calls an example.
    noun: str
    ids: list[str]
    #: Each row's premise, hypothesis or both, in the form that the examples have them.
    texts: pl.DataFrame | None
    #: Whether the user named the id column.
    given: bool = False
    #: Those of `ids` that may hold positions, or ids of something else.
    doubtful: frozenset[str] = frozenset()
    #: The number of each row's file, where a row stands for exactly one example that was asked.
    files: pl.Series | None = None
    #: Whether the rows can be taken to follow the corpus's order, if nothing else matches them.
    in_order: bool = True


@dataclass(frozen=True)
class Match:
    split: str
    #: `row` of the file and its `example`, in the order of the examples.
    rows: pl.DataFrame
    how: str
    notes: list[str] = field(default_factory=list)
    #: The rows of the file whose texts are not the corpus's, as in another version of it.
    changed: list[int] = field(default_factory=list)
    #: Another way to match the rows, and its fix. Only answers above chance rule that way out.
    doubt: tuple[str, str] | None = None


class AlignmentError(CorpusStatsError):
    """The predictions are not for this split. `near` ranks how nearly they are."""

    def __init__(
        self, message: str | CorpusStatsError, near: int = 0, *, flags: Iterable[str] = ()
    ) -> None:
        super().__init__(str(message), flags=getattr(message, "flags", flags))
        self.near = near


def find_keys(
    table: Table, noun: str, texts: pl.DataFrame | None, id_column: str | None, *outputs: str | None
) -> Keys:
    """`outputs` are the columns that are known to hold the model's answers."""
    frame = table.frame
    if id_column:
        given = columns.chosen(frame.columns, id_column, "--id-column", table.name)
        return Keys(noun, [given], texts, True)
    free = [name for name in frame.columns if name not in outputs]
    found = (columns.find(free, [name]) for name in (*columns.ROLES["pair_id"], *POSITIONS))
    usual = [name for name in found if name and (frame[name] != "").any()]
    usual = [n for n in usual if columns.fold(n) != "example" or _are_whole(frame[n])]
    others = [name for name in free if name not in usual and _is_like_an_id(frame[name])]
    counters = [name for name in usual if columns.fold(name.rpartition(".")[2]) in _COUNTERS]
    return Keys(noun, [*usual, *others], texts, doubtful=frozenset([*counters, *others]))


def _are_whole(cells: pl.Series) -> bool:
    return cells.str.contains(r"^\s*\d+(\.0+)?\s*$").all()


def _is_like_an_id(cells: pl.Series) -> bool:
    name = cells.name.rpartition(".")[2].strip()[:100]
    if not _LIKE_AN_ID.fullmatch(name):
        return False
    if name.lower() in ("item", "number") and not cells.str.contains(r"^\s*\S*\d\S*\s*$").all():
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
