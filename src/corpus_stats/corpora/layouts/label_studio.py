"""Label Studio's exports: JSON, a task a record; and JSON-MIN, CSV and TSV, an annotation a row."""

from itertools import chain
from typing import Any

from corpus_stats.corpora import cells
from corpus_stats.corpora.cells import Record, as_list
from corpus_stats.corpora.layouts import votes
from corpus_stats.formats.stream import Batch, Batches, Context

NAME = "Label Studio"
_FLAT = {"id", "annotation_id", "annotator"}
_BOOKKEEPING = {*_FLAT, "created_at", "updated_at", "lead_time", "was_cancelled", "agreement"}


def recognises(first: Batch, context: Context) -> bool:
    names = first.frame.columns
    if set(names) >= _FLAT and {"lead_time", "created_at"} & set(names):
        return True
    tasks = cells.sample(first, "annotations") + cells.sample(first, "completions")
    return any(isinstance(a, dict) and "result" in a for task in tasks for a in as_list(task))


def rows(batches: Batches, context: Context) -> Batches:
    first = next(batches)
    names, batches = first.frame.columns, chain([first], batches)
    if not set(names) >= _FLAT:
        return votes.labelled(batches, context, _of_task)
    # These exports do not say which columns are the task's data and which are answers.
    others = {*_BOOKKEEPING, *cells.texts(names, context).values()}

    def of_row(record: Record) -> tuple[dict[str, list[Any]], int]:
        cancelled = _is_cancelled(record)
        answers: dict[str, list[Any]] = {}
        for name in (name for name in record if name not in others):
            given = [v for cell in as_list(record[name]) for v in _values(cell)]
            answers.setdefault(name.removesuffix(".choices"), []).extend(given * (not cancelled))
        return answers, cancelled

    return votes.labelled(batches, context, of_row, key="id")


def _is_cancelled(annotation: Record) -> bool:
    return any(str(annotation.get(key)).lower() == "true" for key in ("was_cancelled", "skipped"))


def _values(value: Any) -> list[Any]:
    """What a Choices, Rating or Number control gave. Spans and comments are no labels."""
    if not isinstance(value, dict):
        return as_list(value)
    return [item for key in ("choices", "rating", "number") for item in as_list(value.get(key))]


def _of_task(record: Record) -> tuple[dict[str, list[Any]], int]:
    annotations = as_list(record.get("annotations") or record.get("completions"))
    if not all(isinstance(annotation, dict) for annotation in annotations):
        raise ValueError("an annotation is not an object")
    kept = [annotation for annotation in annotations if not _is_cancelled(annotation)]
    answers: dict[str, list[Any]] = {}
    for result in (result for annotation in kept for result in as_list(annotation.get("result"))):
        if isinstance(result, dict) and (given := _values(result.get("value"))):
            answers.setdefault(str(result.get("from_name", "label")), []).extend(given)
    return answers, len(annotations) - len(kept)
