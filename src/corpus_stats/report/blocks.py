"""What a page is made of. Every string here is text, never markup: the template escapes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import polars as pl

from corpus_stats.report.finding import Finding as Finding

if TYPE_CHECKING:
    import altair as alt

#: Pieces of a text, each with the class of its highlight ("a", "b" or "c") or None.
Marked = Sequence[tuple[str, str | None]]


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["plain", "note", "warning", "copyable"] = "plain"


@dataclass(frozen=True)
class Findings:
    title: str
    items: Sequence[Finding]


@dataclass(frozen=True)
class Check:
    """One line of the scorecard."""

    topic: str
    state: Literal["found", "worth a look", "partly checked", "none found", "not checked"]
    text: str


@dataclass(frozen=True)
class Glance:
    """A corpus's first screen, which the terminal prints too."""

    verdict: str
    checks: Sequence[Check]
    #: A line for each. The paper's cues share one.
    strongest: Sequence[Sequence[Finding]]
    notes: Sequence[str]
    steps: Sequence[Finding]
    warnings: Sequence[str]


@dataclass(frozen=True)
class Figure:
    """A chart. Give it `width="container"`, or facet it with columns that the page may reflow."""

    title: str
    chart: "alt.TopLevelMixin"
    caption: str = ""


@dataclass(frozen=True)
class Grid:
    """A frame whose column names are its headings.

    Integers get thousands separators, floats two decimals, and NULL shows as `missing`.
    `formats` overrides that by column, with a format spec such as ".1%".
    """

    title: str
    frame: pl.DataFrame
    caption: str = ""
    sql: str = ""
    formats: Mapping[str, str] = field(default_factory=dict)
    missing: str = "undefined"
    searchable: bool = False
    folded: bool = False
    #: The column that holds examples' numbers. The page holds each of them, and links to it.
    numbers: str = ""


@dataclass(frozen=True)
class Example:
    """A pair with its evidence marked. `sides` is (caption, text) for each of its sentences."""

    tags: Sequence[str]
    sides: Sequence[tuple[str, Marked]]
    #: The split and number of the example that it shows, or was made from, for a link to it.
    source: tuple[str, int] | None = None
    #: Whether it stands out from its list, with its first tag as the reason.
    flagged: bool = False


@dataclass(frozen=True)
class Examples:
    title: str
    items: Sequence[Example]
    caption: str = ""
    folded: bool = False


@dataclass(frozen=True)
class Links:
    """(text, relative address, remark) for each link."""

    items: Sequence[tuple[str, str, str]]


@dataclass(frozen=True)
class Columns:
    """Blocks side by side on a wide screen, and one above another on a phone."""

    items: Sequence["Block"]


@dataclass(frozen=True)
class Stack:
    """Blocks that share one of the Columns."""

    items: Sequence["Block"]


@dataclass(frozen=True)
class Explorer:
    """A corpus's examples, to filter and search. The rest of the page links to them."""

    catalogue: Mapping[str, object]
    packed: str
    #: How a split that is too large for the page was sampled.
    sampling: str


@dataclass(frozen=True)
class Passages:
    """A translation's passages, `size` at a time, to browse by book, chapter and verse."""

    first: Sequence[Example]
    packed: str
    size: int


Block = (
    Text
    | Glance
    | Findings
    | Figure
    | Grid
    | Examples
    | Explorer
    | Passages
    | Links
    | Columns
    | Stack
)


@dataclass(frozen=True)
class Section:
    """Left out of the page when it has no blocks, as are empty tables and lists."""

    title: str
    blocks: Sequence[Block]
    #: The split that its counts are of, where that is not the page's main one.
    split: str | None = None
    folded: bool = False
    #: Neighbours that name the same chapter are folded together under it.
    chapter: str = ""


PageKind = Literal["corpus", "comparison", "repair", "experiment", "leaderboard", "review"]


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    sections: Sequence[Section]
    #: A page never replaces one of another kind. Without one, its title tells.
    kind: PageKind | None = None
    #: The workspace's corpora that it shows.
    corpora: Sequence[str] = ()
