"""Columns that could play the same role. Where they give different results, the user chooses."""

import polars as pl

from corpus_stats.errors import option
from corpus_stats.formats import columns, label_names
from corpus_stats.formats.stream import Batch, Context, column, shown

#: A column of such a name may hold the label, or only describe the text.
WEAK_LABELS = ("quality", "relation", "class", "category", "topic", "intent", "target")


def label_column(frame: pl.DataFrame, names: list[str], usual: tuple[str, ...]) -> str | None:
    """The first that is filled. An empty label, as in a test set, gives way to no mere topic."""
    found = columns.every(names, usual)
    filled = columns.filled(frame, found)
    if found and found[0] not in filled and not _is_weak(found[0]):
        filled = [name for name in filled if not _is_weak(name)]
    return next(iter(filled or found), None)


def _is_weak(name: str) -> bool:
    return columns.fold(name.rpartition(".")[2]) in WEAK_LABELS


def require_one_label(batch: Batch, name: str, others: list[str], context: Context) -> None:
    """Stop if another column divides the rows in another way, and has as good a claim."""
    if columns.fold(name) == "goldlabel":
        return
    for other in others:
        both = batch.frame.select(own=column(name), other=column(other), line=batch.lines)
        seen = both.unique(["own", "other"], keep="first", maintain_order=True).fill_null("")
        rows = [(_spelt(row[0]), _spelt(row[1]), row) for row in seen.iter_rows()]
        rows = [row for row in rows if not {row[0], row[1]} & {"", "-", "hidden"}]
        own, theirs = {row[0] for row in rows}, {row[1] for row in rows}
        if len(theirs) > max(20, 2 * len(own)) or any(v.startswith(("[", "{")) for v in theirs):
            continue
        shared = len(own & theirs) * 2 > len(own | theirs)
        if _is_weak(other) and not _is_weak(name) and (not shared or "".join(own).isdigit()):
            continue
        if shared:
            differ = [row for row in rows if row[0] != row[1]]
        else:  # Numbers beside names are one label if they divide the rows alike.
            forth, back = dict[str, str](), dict[str, str]()
            differ = [
                (a, b, row)
                for a, b, row in rows
                if forth.setdefault(a, b) != b or back.setdefault(b, a) != a
            ] * (len(theirs) > 1)
        if differ:
            first, second, line = differ[0][2]
            raise context.error(
                line,
                f"{name!r} and {other!r} could each be the label, and they disagree: here they are "
                f"{shown(first)} and {shown(second)}. Pass {option('label_column', name)} or "
                f"{option('label_column', other)}.",
                "--label-column",
            )


def _spelt(cell: str) -> str:
    return label_names.inference_name(cell) or label_names.fold(cell)


def require_one_pair(batch: Batch, texts: tuple[str, str], context: Context) -> None:
    """Stop if two other columns have the usual names of a pair's texts, and hold other texts."""
    frame, depth = batch.frame, texts[0].count(".")
    rest = [name for name in frame.columns if name not in texts and name.count(".") <= depth]
    if (other := columns.text_columns(columns.filled(frame, rest))) is None:
        return
    differ = (frame[texts[0]] != frame[other[0]]) | (frame[texts[1]] != frame[other[1]])
    if differ.any():
        ways = (
            f"{option('premise_column', a)} {option('hypothesis_column', b)}"
            for a, b in (texts, other)
        )
        raise context.error(
            batch.lines.filter(differ)[0],
            f"{texts[0]!r} and {texts[1]!r} could be the two texts, and so could {other[0]!r} and "
            f"{other[1]!r}, which differ from them. Pass {', or '.join(ways)}.",
            "--premise-column",
            "--hypothesis-column",
        )
