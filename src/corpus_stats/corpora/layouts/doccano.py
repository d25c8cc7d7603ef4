"""Labels in a list, as doccano and others write them, and doccano's file for each annotator."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

from corpus_stats.corpora import cells, rivals, several_classes
from corpus_stats.corpora.layouts import votes
from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.formats import columns, registry
from corpus_stats.formats.header import is_number
from corpus_stats.formats.source import Source
from corpus_stats.formats.stream import Batch, Batches, Context

NAME = "labels in lists"
_SIGNATURE = rb'"Comments": ?\[|\A(\xef\xbb\xbf)?id,.*,Comments\b'
_EACH = "doccano, with a file for each annotator"


def recognises(first: Batch, context: Context) -> bool:
    if "votes" in context.how:  # An earlier layout has counted them.
        return False
    return context.how.get("layout") == _EACH or any(
        isinstance(cell, list) or ("#" in str(cell) and _is_csv(first))
        for name in _columns(first, context).values()
        for cell in cells.sample(first, name)
    )


def rows(batches: Batches, context: Context) -> Batches:
    first = next(batches)
    names, joined = _columns(first, context), _is_csv(first)
    context.roles |= names
    if _are_shares(cells.sample(first, names.get("label"))):
        raise CorpusStatsError(
            f"{context.name}: {names['label']!r} holds a share for each class, and not a label. "
            f"Add a column with each row's class, and name it with {option('label_column')}.",
            flags=["--label-column"],
        )
    if "label" in names:
        several_classes.refuse_listed(first, names["label"], context)

    def answers(record: cells.Record) -> tuple[dict[str, list[Any]], int]:
        given = {name: cells.as_list(record.get(name)) for name in names.values()}
        return {k: "#".join(map(str, v)).split("#") if joined else v for k, v in given.items()}, 0

    key = "id" if context.how.get("layout", "").startswith(_EACH) else None
    return votes.labelled(chain([first], batches), context, answers, key, is_tool=False)


def is_set(files: Sequence[Source]) -> bool:
    """Whether these are doccano's. A member who has confirmed nothing has an empty file."""
    heads = [file.head() for file in files if not _is_empty(file)]
    return bool(heads) and all(re.search(_SIGNATURE, head) for head in heads)


def overlap(files: Sequence[Source]) -> bool:
    """Whether each file has an example of another."""
    pattern = rb'(?m)^\W*id"?: ?(\d+)|^(\d+),'
    ids = [set(re.findall(pattern, file.head())) for file in files if not _is_empty(file)]
    counts = Counter(id_ for own in ids for id_ in own)
    return not ids[1:] or all(any(counts[id_] > 1 for id_ in own) for own in ids)


def _is_empty(file: Source) -> bool:
    return bool(re.fullmatch(rb'(\xef\xbb\xbf)?\s*(\[\s*\]|""|id,.*,Comments)?\s*', file.head()))


def read(files: Sequence[Source], context: Context) -> Batches:
    context.how["layout"] = _EACH
    for file in (file for file in files if not _is_empty(file)):
        context.name = str(file)
        yield from registry.as_saved([file], context)


def _columns(first: Batch, context: Context) -> dict[str, str]:
    """The label's column, and the score's where a flag names one."""
    names = first.frame.columns
    given = {role: context.roles.get(role) for role in ("label", "score")}
    found = {role: columns.meant(names, name) for role, name in given.items() if name}
    if "label" not in context.roles:
        free = [name for name in names if name not in (*found.values(), *context.roles.values())]
        found["label"] = rivals.label_column(first.frame, free, columns.ROLES["label"])
    return {role: name for role, name in found.items() if name}


def _are_shares(lists: list[object]) -> bool:
    """One-hot rows and probabilities add up to 1, which votes do only by chance."""
    return len(lists) > 1 and all(
        isinstance(cell, list)
        and len(cell) > 1
        and all(is_number(str(item)) for item in cell)
        and abs(sum(float(str(item).replace(",", ".")) for item in cell) - 1) < 0.02
        for cell in lists
    )


def _is_csv(first: Batch) -> bool:
    """Its CSV joins an example's labels with #."""
    return {"id", "text", "Comments"} <= set(first.frame.columns) and not first.literal
