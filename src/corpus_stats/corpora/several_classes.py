"""Rows with several classes each, which must not pass for votes, scores or further classes."""

import re

from corpus_stats.corpora.cells import unpacked
from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.formats import selecting
from corpus_stats.formats.stream import Batch, Context, shown

_SEPARATOR = r"\s*[,;|]\s*"
_NUMBERS = r"^\d+(\s*[,;| ]\s*\d+)*$"


def refuse_joined(batch: Batch, name: str, text: str | None, context: Context) -> None:
    """Stop if cells such as 2,5 or joy;anger list classes. `text` is the column of single texts."""
    distinct = batch.frame[name].drop_nulls().unique(maintain_order=True).str.strip_chars()
    distinct = distinct.filter(distinct != "")
    numeric = bool(distinct.str.contains(_NUMBERS).all())
    separator = r"[,;|\s]+" if numeric else _SEPARATOR
    joined = {c: re.split(separator, c) for c in distinct.filter(distinct.str.contains(separator))}
    if not joined or any(len(set(parts)) < len(parts) for parts in joined.values()):
        return
    decimal = numeric and all(re.fullmatch(r"\d+,\d+", cell) for cell in joined)
    alone = set(distinct) - joined.keys()
    if (decimal and text is None) or not (numeric or any({*p} <= alone for p in joined.values())):
        return
    column = selecting.in_sql(name, batch.frame.columns)
    marks = {mark for cell in joined for mark in re.findall(separator, cell)}
    classes = f"string_split({column}, '{min(marks)}')"
    if len(marks) > 1:
        classes = f"regexp_split_to_array(trim({column}), ' *[,;|{' ' * numeric}] *')"
    more = f" If it is a number, pass {option('score_column', name)}." if decimal else ""
    raise _refusal(batch, name, next(iter(joined)), classes, text, context, more)


def refuse_listed(batch: Batch, name: str, context: Context) -> None:
    """Stop at lists that never repeat a label. Annotators' votes would agree somewhere."""
    lists = {cell: unpacked(cell) for cell in batch.frame[name].unique(maintain_order=True)}
    several = {cell: own for cell, own in lists.items() if isinstance(own, list) and own[1:]}
    if re.search("(?i)vote|annotat|response|choices", name) or not several:
        return
    if all(
        len({str(label).lower() for label in own}) == len(own)
        and not any(isinstance(label, list | dict) for label in own)
        for own in several.values()
    ):
        column = selecting.in_sql(name, batch.frame.columns)
        query = f"SELECT * RENAME ({column} AS votes) FROM source"
        more = (
            f" If they are annotators' votes, pass {selecting.advice(query)} and "
            f"{option('label_column', 'votes')}."
        )
        classes = column if name in batch.literal else f"{column}::VARCHAR[]"
        raise _refusal(batch, name, next(iter(several)), classes, None, context, more)


def _refusal(
    batch: Batch, name: str, cell: str, classes: str, text: str | None, context: Context, more: str
) -> CorpusStatsError:
    line = batch.lines.filter(batch.frame[name].str.strip_chars() == cell.strip())[0]
    rest = f"* EXCLUDE ({selecting.in_sql(name, batch.frame.columns)})"
    if text and not context.named:
        rest = f"{selecting.in_sql(text)} AS text"
    single = f"SELECT {rest}, {classes}[1] AS label FROM source WHERE len({classes}) = 1"
    one = f"SELECT {rest}, list_contains({classes}::VARCHAR[], 'CLASS') AS label FROM source"
    return context.error(
        line,
        f"rows have several labels in {name!r}, such as {shown(cell)}, and a run takes one a row. "
        f"To keep the rows with one, pass {selecting.advice(single)}. To set one class against the "
        f"rest, pass {selecting.advice(one)}.{more}",
        "--select",
    )
