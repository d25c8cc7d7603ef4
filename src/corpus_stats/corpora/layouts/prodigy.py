"""Prodigy's `db-out`: a verdict on the proposed `label`, or on the options under `accept`."""

from itertools import chain
from typing import Any

from corpus_stats.corpora.cells import Record, as_list, sample
from corpus_stats.corpora.layouts import votes
from corpus_stats.formats import columns
from corpus_stats.formats.stream import Batch, Batches, Context

NAME = "Prodigy"
_VERDICTS = {"accept", "reject", "ignore"}


def recognises(first: Batch, context: Context) -> bool:
    names = first.frame.columns
    said = {columns.fold(str(cell)) for cell in sample(first, columns.find(names, ["answer"]))}
    if columns.find(names, ["inputhash", "taskhash"]):
        return bool(said & _VERDICTS)
    return bool(said and said <= _VERDICTS and columns.find(names, ["label", "accept"]))


def rows(batches: Batches, context: Context) -> Batches:
    first = next(batches)
    names = first.frame.columns
    answer, key = (columns.find(names, [name]) for name in ("answer", "inputhash"))
    given = context.roles.get("label")
    question = columns.meant(names, given) if given else columns.find(names, ["accept", "label"])

    def answers(record: Record) -> tuple[dict[str, list[Any]], int]:
        verdict = columns.fold(str(record.get(answer or "") or "ignore"))
        if verdict not in _VERDICTS:
            raise ValueError("its answer is not accept, reject or ignore")
        # With --label-column answer, the task is a yes-or-no question, and a rejection is its no.
        counts = verdict == "accept" or (verdict == "reject" and question == answer)
        found = {question: as_list(record.get(question)) * counts} if question else {}
        return found, not counts

    if not given and len(set(map(str, sample(first, question)))) <= 1:
        context.notes.append(
            "every task proposes the same label. If accept and reject are the labels, "
            "pass --label-column answer."
        )
    return votes.labelled(chain([first], batches), context, answers, key)
