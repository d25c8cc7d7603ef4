"""A passage with several questions, as parallel lists or as objects: each becomes a record."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from corpus_stats.corpora import cells
from corpus_stats.corpora.cells import Record
from corpus_stats.corpora.items import finding
from corpus_stats.formats import columns
from corpus_stats.formats.json_records import from_records
from corpus_stats.formats.stream import Batch, Batches, Context

NAME = "several questions a record"
_QUESTIONS = ("questions", "qas")
_OPTIONS = ("options", "choices", "candidates")
_MARKED = {"label", "is_correct", "isCorrect", "correct"}
_SINGULAR = {"answers": "answer", "labels": "label", "questionids": "question_id"}


def recognises(first: Batch, context: Context) -> bool:
    name = columns.find(first.frame.columns, _QUESTIONS)
    lists = [cell for cell in cells.sample(first, name) if isinstance(cell, list) and cell]
    if not lists or "hypothesis" in context.roles:
        return False
    if isinstance(lists[0][0], dict):
        return columns.find(list(_with_options(lists[0][0])), _OPTIONS) is not None
    options = cells.sample(first, columns.find(first.frame.columns, _OPTIONS))
    return any(isinstance(own, list) for cell in options for own in cells.as_list(cell))


def rows(batches: Batches, context: Context) -> Batches:
    first = next(batches)
    names = first.frame.columns
    name = columns.find(names, _QUESTIONS) or ""
    parallel = [n for n in names if n != name and _is_parallel(first, n, name)]
    renamed = {n: f"passage_{n}" for n in columns.every(names, columns.ROLES["pair_id"])}
    # The text that the questions are about may be beside them in an object, or be a plain `text`.
    if not columns.find([n for n in names if "." not in n], finding.PASSAGES):
        beside = [n for n in names if n.rpartition(".")[0] == name.rpartition(".")[0]]
        if passage := columns.find(beside, (*finding.PASSAGES, "text")):
            renamed[passage] = "passage"

    def spread() -> Iterator[tuple[int, Record]]:
        for line, record in cells.records(chain([first], batches)):
            asked = cells.as_list(record.pop(name, None))
            lists = {n: cells.as_list(record.pop(n, None)) for n in parallel}
            if uneven := [n for n, own in lists.items() if own and len(own) != len(asked)]:
                context.reject(line, f"{uneven[0]!r} and {name!r} differ in length")
                continue
            shared = {renamed.get(key, key): value for key, value in record.items()}
            for n, question in enumerate(asked):
                own = {_SINGULAR.get(columns.fold(k), k): v[n] for k, v in lists.items() if v}
                is_object = isinstance(question, dict)
                yield (
                    line,
                    shared
                    | own
                    | (_with_options(question) if is_object else {"question": question}),
                )

    for role, given in context.roles.items():
        if given in (name, *parallel):
            context.roles[role] = "question" if given == name else _SINGULAR.get(given or "", given)
    return from_records(spread(), context)


def _is_parallel(first: Batch, name: str, questions: str) -> bool:
    if columns.fold(name) in (*_OPTIONS, *_SINGULAR):
        return True
    own, asked = cells.sample(first, name), cells.sample(first, questions)
    return len(own) == len(asked) and all(
        isinstance(cell, list) and len(cell) == len(cells.as_list(other))
        for cell, other in zip(own, asked, strict=True)
    )


def _with_options(question: dict[str, Any]) -> dict[str, Any]:
    """MultiRC calls its options answers. Those of SQuAD are spans, and not marked as right."""
    given = question.get("answers")
    are_options = isinstance(given, list) and all(
        isinstance(one, dict) and (one.keys() & _MARKED or one.keys() <= {"text", "idx", "id"})
        for one in given
    )
    if not (given and are_options) or columns.find(list(question), _OPTIONS):
        return question
    return {"options" if key == "answers" else key: value for key, value in question.items()}
