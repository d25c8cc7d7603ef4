"""A column for each annotator, such as annotator1 and annotator2, and none for the label."""

import re
from itertools import chain, combinations
from typing import Any

from corpus_stats.corpora.cells import Record
from corpus_stats.corpora.items.finding import ANSWERS
from corpus_stats.corpora.layouts import single_text, votes
from corpus_stats.formats import columns
from corpus_stats.formats.header import is_number
from corpus_stats.formats.stream import Batch, Batches, Context

NAME = "a column for each annotator"
_COLUMN = re.compile(
    r"(label)?(annotator|annotation|ann|rater|judge|worker|coder|vote)(\d{1,2}|[a-e])(label)?"
)
#: With more numbers than this they are ratings, whose mean may be wanted and not their majority.
_MOST_NUMBERS = 4


def recognises(first: Batch, context: Context) -> bool:
    names, frame = _columns(first), first.frame
    if not names[1:] or "votes" in context.how or context.roles.keys() & {"label", "score"}:
        return False
    settled = (*ANSWERS, *single_text.STRONG_LABELS, *columns.ROLES["score"])
    if columns.find(columns.filled(frame, frame.columns), settled):
        return False
    given = {cell for name in names for cell in frame[name].unique() if cell}
    if len(given) > _MOST_NUMBERS and all(map(is_number, given)):
        return False
    # Columns of the annotators' ids never agree.
    return any(((frame[a] == frame[b]) & (frame[a] != "")).any() for a, b in combinations(names, 2))


def rows(batches: Batches, context: Context) -> Batches:
    first = next(batches)
    names = _columns(first)

    def answers(record: Record) -> tuple[dict[str, list[Any]], int]:
        # Left as metadata, each would be found to give the label away.
        return {", ".join(names): [record.pop(name, None) for name in names]}, 0

    return votes.labelled(chain([first], batches), context, answers, is_tool=False)


def _columns(first: Batch) -> list[str]:
    return [name for name in first.frame.columns if _COLUMN.fullmatch(columns.fold(name))]
