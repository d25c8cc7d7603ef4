"""Argilla's records, flattened or nested. Responses are votes, and a suggestion is never one."""

import re
from typing import Any

from corpus_stats.corpora.cells import Record, as_list, sample
from corpus_stats.corpora.layouts import votes
from corpus_stats.formats.columns import fold
from corpus_stats.formats.stream import Batch, Batches, Context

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
    return votes.labelled(batches, context, _answers)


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
