"""Argilla's records, flattened or nested. Responses are votes, and a suggestion is never one."""

import re
from functools import partial
from typing import Any

from corpus_stats.corpora.cells import Record, as_list, records, sample
from corpus_stats.corpora.layouts import votes
from corpus_stats.errors import option
from corpus_stats.formats.columns import fold
from corpus_stats.formats.stream import Batch, Batches, Context
from corpus_stats.settings.reading import Reading

NAME = "Argilla"
_OWN = re.compile(
    r"_server_id|.+\.responses\.(users|status)|.+\.suggestion\.(score|agent)"
    r"|suggestions\..+\.value|.+-suggestion-metadata(\..+)?"
)


def recognises(first: Batch, context: Context) -> bool:
    names = first.frame.columns
    return any(_OWN.fullmatch(name) for name in names) or any(
        _are_responses(cell)
        for n in names
        if n.startswith("responses.")
        for cell in sample(first, n)
    )


def rows(batches: Batches, context: Context) -> Batches:
    if not (isinstance(context.dialect, Reading) and context.dialect.all_responses):
        batches = map(partial(_without_drafts, context), batches)
    return votes.labelled(batches, context, _answers)


def _without_drafts(context: Context, batch: Batch) -> Batch:
    """Stop where responses have no status, and their record is pending: some may be drafts."""
    nested = [name for name in batch.frame.columns if name.startswith("responses.")]
    for line, record in records([batch]) if nested else ():
        given = [
            one for name in nested for one in as_list(record.get(name)) if isinstance(one, dict)
        ]
        if record.get("status") == "pending" and any("status" not in one for one in given):
            raise context.error(
                line,
                "this record is pending and has responses, but Argilla's nested export does not "
                "say which responses are drafts or discarded. Export the flattened records, with "
                f"to_list(flatten=True) or to_datasets(), or pass {option('all_responses', True)} "
                "to count every response.",
                "--all-responses",
            )
    return batch


def _are_responses(cell: Any) -> bool:
    return isinstance(cell, list) and any(
        isinstance(item, dict) and {"value", "user_id"} <= item.keys() for item in cell
    )


def _answers(record: Record) -> tuple[dict[str, list[Any]], int]:
    answers, left_out = {}, 0
    for name, cell in record.items():
        given = as_list(cell)
        if name.endswith(".responses"):
            statuses = as_list(record.get(f"{name}.status")) or [None] * len(given)
            if given and len(statuses) != len(given):
                raise ValueError(f"{name!r} and its statuses differ in number")
        elif _are_responses(given) and all(isinstance(item, dict) for item in given):
            given, statuses = ([item.get(key) for item in given] for key in ("value", "status"))
        else:
            continue
        kept = [
            v
            for v, s in zip(given, statuses, strict=False)
            if fold(str(s or "submitted")) == "submitted"
        ]
        question = name.removesuffix(".responses").removeprefix("responses.")
        answers[question] = [vote for value in kept for vote in as_list(value)]
        left_out = max(left_out, len(given) - len(kept))
    return answers, left_out
