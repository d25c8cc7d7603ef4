"""Where a grid of cells starts, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.formats import columns, label_names, limits
from corpus_stats.formats.stream import Context, shown
from corpus_stats.settings.reading import Reading

SAMPLE_ROWS = 200
_MOST_TITLE_ROWS = 30
_NUMBER = re.compile(r"\s*[-+]?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?\s*")
#: Its fourth field restarts in each source file, so it is given no id's name.
_STSB = ["genre", "file", "year", "number", "score", "sentence1", "sentence2", "source1", "source2"]
Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Layout:
    names: list[str]
    #: Rows that start on or before this line are the header and what stands above it.
    header_line: int
    #: The numbers of fields that a row may have.
    widths: frozenset[int]
    #: Whether a short row's last field still belongs to the last column.
    anchored: bool = False

    def fitted(self, cells: list[str]) -> list[str | None]:
        gap = [None] * (len(self.names) - len(cells))
        return [*cells[:-1], *gap, cells[-1]] if self.anchored else [*cells, *gap]


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()


def named_row(rows: Sequence[Row], context: Context) -> int | None:
    """The position of the row that is plainly a header, as it holds names that are looked for."""
    expected = {columns.fold(name) for name in context.expected if not name.isdecimal()}
    top = [cells for _, cells in rows[:_MOST_TITLE_ROWS]]
    for index, cells in enumerate(top):
        known = [c for c in cells if columns.is_known(c) or columns.fold(c) in expected]
        # A header with the texts' names has no numbers, unlike a row such as "s1, s2, 0".
        if len(cells) > 1 and len(known) > 1 and not (index and any(map(is_number, cells))):
            return index
    return None


def find_layout(rows: Sequence[Row], context: Context, ragged: bool = True) -> Layout:
    """The layout of a table from its first rows, none of them blank."""
    index = _header_index(rows, context)
    if index is None:
        context.how["header"] = "none"
        return _without_header(rows, context)
    line, cells = rows[index]
    context.how["header"] = f"{context.unit} {line}"
    if index:
        context.notes.append(
            f"the header is on {context.unit} {line}, and what stands above it, from "
            f"{shown(' '.join(rows[0][1]).strip())}, is left out. --header changes that."
        )
    limits.check_columns(context.name, len(cells))
    names = [cell.strip() for cell in cells]
    if not ragged:
        return Layout(_distinct(names), line, frozenset({len(names)}))
    return _with_header(line, names, rows[index + 1 :], context)


def _usual_width(rows: Sequence[Row]) -> int:
    return Counter(len(cells) for _, cells in rows).most_common(1)[0][0]


def _header_index(rows: Sequence[Row], context: Context) -> int | None:
    given = context.dialect.header
    if given == "no":
        return None
    if given not in (None, "yes"):
        lines = [str(line) for line, _ in rows]
        if given not in lines:
            raise CorpusStatsError(
                f"{context.name} has no {context.unit} {given!r} to take as its header. "
                f"{option('header')} takes yes, no, or the number of one of the first "
                f"{SAMPLE_ROWS} rows.",
                flags=["--header"],
            )
        return lines.index(given)
    index = named_row(rows, context)
    if index is not None and not any(_is_data(cells, rows[index][1]) for _, cells in rows[:index]):
        return index
    if given == "yes":
        return 0
    filled = [sum(map(bool, cells)) for _, cells in rows]
    titles = next(i for i, count in enumerate(filled) if count > 1 or max(filled) <= 2)
    if not _looks_like_names(rows[titles][1], rows[titles + 1 :], context):
        return None
    return titles


def _is_data(cells: list[str], header: list[str]) -> bool:
    return len(cells) == len(header) and all(cells) and not _could_be_names(cells)


def _could_be_names(cells: list[str]) -> bool:
    named = [cell.strip() for cell in cells if cell.strip()]
    if len(named) > 1 and sum(label_names.inference_name(cell) is not None for cell in named) > 1:
        return len(set(named)) == len(named)  # A column of probabilities for each label.
    return not any(
        is_number(cell)
        or label_names.inference_name(cell, letters=False)
        or len(cell.split()) > 4
        or cell.endswith((".", "!", "?", "。"))
        for cell in named
    )


def _looks_like_names(cells: list[str], below: Sequence[Row], context: Context) -> bool:
    if len(cells) > 1 and cells == ["", *map(str, range(len(cells) - 1))]:
        return True  # What pandas writes for unnamed columns.
    for position, cell in enumerate(cells):
        if cell and any(row[position : position + 1] == [cell] for _, row in below):
            return False
    expected = {columns.fold(name) for name in context.expected if not name.isdecimal()}
    if any(columns.is_known(cell) or columns.fold(cell) in expected for cell in cells):
        return True
    if not below or not _could_be_names(cells):
        return False
    if len(cells) == 1 and not is_number(below[0][1][0]):
        return False  # It may as well be a misspelt label.
    # Names stand out if the rows below could not be names, or are phrases where these are words.
    words = not any(" " in cell.strip() for cell in cells)
    unlike = [not _could_be_names(row) or (words and " " in "".join(row)) for _, row in below]
    guess = sum(unlike) >= 0.9 * len(below)
    if not any(label_names.inference_name(cell) for cell in cells):
        if not guess and len(cells) > 1 and isinstance(context.dialect, Reading):
            raise CorpusStatsError(
                f"{context.name}: {shown(', '.join(cells))} could be its header or a row of data. "
                f"Pass {option('header', 'yes')} or {option('header', 'no')}.",
                flags=["--header"],
            )
        taken, other = ("its header", "no") if guess else ("a row of data", "yes")
        context.warnings.append(
            f"{shown(', '.join(cells))} is taken as {taken}. If it is not, pass --header {other}."
        )
    return guess


def _without_header(rows: Sequence[Row], context: Context) -> Layout:
    stsb = [
        len(c) >= 7 and c[3].isdigit() and is_number(c[4]) and c[2][:2] == "20" for _, c in rows
    ]
    if sum(stsb) > 0.9 * len(rows):
        context.how["layout"] = "STS benchmark"
        return Layout(_STSB, 0, frozenset({7, 9}))
    context.named = False
    width = _usual_width(rows)
    limits.check_columns(context.name, width)
    return Layout([str(n) for n in range(1, width + 1)], 0, frozenset({width}))


def _with_header(line: int, names: list[str], below: Sequence[Row], context: Context) -> Layout:
    if names[-1] == "gold_label" and "label1" in names:
        shared = names[: names.index("label1")]
        if all(re.fullmatch("label[1-5]", name) for name in names[len(shared) : -1]):
            context.how["layout"] = "GLUE, with the gold label last"
            names = [*shared, *(f"label{n}" for n in range(1, 6)), "gold_label"]
            return Layout(names, line, frozenset(range(len(shared) + 2, len(names) + 1)), True)
    folded = [columns.fold(name) for name in names if name]
    if "hitid" in folded and folded[-2:] == ["approve", "reject"]:
        # Mechanical Turk leaves these two for the requester to fill in, and its rows end before.
        return Layout(_distinct(names), line, frozenset(range(len(folded) - 2, len(names) + 1)))
    if below and all(len(cells) == len(names) + 1 for _, cells in below):
        if not any(cells[-1].strip() for _, cells in below):
            names = [*names, ""]
        elif all(cells[0].strip('"') == str(n) for n, (_, cells) in enumerate(below, 1)):
            names = ["", *names]  # R writes no name above its row numbers.
    width = len(names)
    if below and not names[-1] and _usual_width(below) < width:
        while width > 1 and not names[width - 1]:
            width -= 1
    return Layout(_distinct(names[:width]), line, frozenset({width}))


def _distinct(names: list[str]) -> list[str]:
    result: list[str] = []
    for position, name in enumerate(names, 1):
        name = name or unnamed(position)
        while name in result:
            name = f"{name} ({position})"
        result.append(name)
    return result


def unnamed(position: int) -> str:
    return f"column {position}"
