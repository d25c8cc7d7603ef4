"""Mechanical Turk's batch results: an assignment a row, and a HIT an item."""

from itertools import chain
from typing import Any

from corpus_stats.corpora.cells import Record, as_list
from corpus_stats.corpora.layouts import votes
from corpus_stats.formats import columns
from corpus_stats.formats.json_records import flat
from corpus_stats.formats.stream import Batch, Batches, Context

NAME = "Mechanical Turk"
_FORM = "Answer.taskAnswers"


def recognises(first: Batch, context: Context) -> bool:
    names = first.frame.columns
    return bool(columns.find(names, ["hitid"])) and any(map(_is_answer, names))


def rows(batches: Batches, context: Context) -> Batches:
    first = next(batches)
    names = first.frame.columns
    hit, status, reject = (
        columns.find(names, [n]) for n in ("hitid", "assignmentstatus", "reject")
    )
    if not columns.find([n for n in names if not _is_answer(n)], columns.ROLES["pair_id"]):
        context.roles.setdefault("pair_id", hit)

    def answers(record: Record) -> tuple[dict[str, list[Any]], int]:
        # A requester rejects an assignment by typing the reason under Reject.
        state, reason = (str(record.get(name or "") or "").strip() for name in (status, reject))
        rejected = state.lower() == "rejected" or bool(reason)
        return {name: given * (not rejected) for name, given in _answers(record).items()}, rejected

    return votes.labelled(chain([first], batches), context, answers, key=hit)


def _is_answer(name: str) -> bool:
    return name.lower().startswith("answer.")


def _answers(record: Record) -> dict[str, list[Any]]:
    fields = {name: cell for name, cell in record.items() if _is_answer(name)}
    for form in as_list(fields.pop(_FORM, None)):
        if not isinstance(form, dict):
            raise ValueError(f"{_FORM} is not valid JSON")
        fields |= flat(form, "Answer.")
    answers: dict[str, list[Any]] = {}
    for name, cell in fields.items():
        question, _, option = name.removesuffix(".on").rpartition(".")
        is_button = name.count(".") > 1 and option != "label"
        if is_button and str(cell).lower() in ("true", "false"):  # A column for each radio button.
            answers.setdefault(question, []).extend([option] * (str(cell).lower() == "true"))
        elif given := as_list(cell):
            answers[name] = given
    return answers
