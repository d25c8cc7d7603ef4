"""How a file writes its options, judged over many items since one could be so by chance."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import polars as pl

from corpus_stats.corpora.cells import unpacked
from corpus_stats.corpora.items import lettering
from corpus_stats.corpora.items.shapes import Item, Shape
from corpus_stats.formats.stream import column

_SAMPLE_ROWS, _MANY = 200, 10
#: These mean that there is no option. The others may be one, as None is of "How many are left?".
_BLANKS = ("n/a", "[pad]", "<pad>", "")
_FILLERS = (*_BLANKS, "na", "none", "null", "nan", "-")
_MAY_BE_PADDED = (
    r"""(?i)(^|["'])\s*(n\\?/a|\[pad\]|<pad>|na|none|null|nan|-)\s*($|["'])"""
    r"""|(""|''|null|None)\s*\]"""
)


def with_habits(shape: Shape, frame: pl.DataFrame) -> Shape:
    shape = replace(shape, turns=_are_turns(shape, frame.head(_SAMPLE_ROWS)))
    shape = replace(shape, padding=_padding(shape, frame))
    items = read(shape, frame.gather_every(len(frame) // _SAMPLE_ROWS + 1))
    # A few items' options may start with A., B. and C. as the names of species do.
    lettered = sum(bool(i.options[1:] and lettering.without_letters(i.options)) for i in items)
    return replace(shape, lettered=lettered * 2 > len(items) or shape.written_out)


def read(shape: Shape, frame: pl.DataFrame) -> list[Item]:
    """The items of those rows that have this shape."""
    items = []
    for row in frame[shape.columns].iter_rows(named=True):
        with suppress(ValueError):
            items.append(shape.read(row))
    return items


def _are_turns(shape: Shape, frame: pl.DataFrame) -> bool:
    if shape.first_is_right or not (shape.question and shape.options[1:]):
        return False
    cells = [unpacked(cell) for name in (*shape.question, *shape.options) for cell in frame[name]]
    lists = [cell for cell in cells if isinstance(cell, list)]
    texts = sum(all(turn is None or type(turn) is str for turn in turns) for turns in lists)
    return texts >= 0.9 * len(cells)


def _padding(shape: Shape, frame: pl.DataFrame) -> str | None:
    """A filler that is repeated at the end of options, or that only ends some of many."""
    if shape.first_is_right or not shape.options:
        return None
    rows = frame.filter(
        pl.any_horizontal(column(n).str.contains(_MAY_BE_PADDED) for n in shape.options)
    )
    last, repeated, inside = Counter[str](), Counter[str](), Counter[str]()
    items = read(shape, rows.gather_every(len(rows) // (5 * _SAMPLE_ROWS) + 1))
    for item in items:
        texts = [text.strip().lower() for text in item.options]
        if texts[2:] and (filler := texts[-1]) in _FILLERS:
            last[filler] += 1
            repeated[filler] += texts[-2] == filler
        inside.update({text for text in texts if text != texts[-1]})
    for filler, count in last.most_common():
        if filler not in _BLANKS:
            is_padding = repeated[filler] * 4 >= count and repeated[filler] * 20 >= len(frame)
        else:
            some = count >= _MANY and len(rows) < len(frame) and not inside[filler]
            is_padding = bool(repeated[filler] or some or re.search("^$|pad", filler))
        if is_padding:
            return filler
    return None
