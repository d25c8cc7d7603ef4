"""Label Studio's exports: JSON, a task a record; and JSON-MIN, CSV and TSV, an annotation a row."""

from itertools import chain
from typing import Any

import polars as pl

from corpus_stats.corpora import cells
from corpus_stats.corpora.cells import Record, as_list
from corpus_stats.corpora.layouts import single_text, votes
from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats import columns
from corpus_stats.formats.stream import Batch, Batches, Context, column

NAME = "Label Studio"
_FLAT = {"id", "annotation_id", "annotator"}
_MOST_CLASSES = 50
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
    texts = [*cells.texts(names, context).values()] or [
        columns.find(names, single_text.TEXTS) or ""
    ]
    others = {*_BOOKKEEPING, *texts}
    if not context.roles.keys() & {"label", "score"}:
        _settle_question(first, [name for name in names if name not in others], context)

    def of_row(record: Record) -> tuple[dict[str, list[Any]], int]:
        cancelled = _is_cancelled(record)
        answers: dict[str, list[Any]] = {}
        for name in (name for name in record if name not in others):
            given = [v for cell in as_list(record[name]) for v in _values(cell)]
            answers.setdefault(name.removesuffix(".choices"), []).extend(given * (not cancelled))
        return answers, cancelled

    return votes.labelled(batches, context, of_row, key="id")


def _settle_question(first: Batch, names: list[str], context: Context) -> None:
    """An imported column is the same in all of a task's rows, so one that is not holds answers."""
    frame = first.frame
    if "was_cancelled" in frame.columns:
        frame = frame.filter(pl.col("was_cancelled").fill_null("").str.to_lowercase() != "true")
    tasks = frame["id"].n_unique()
    usual = columns.find(names, columns.ROLES["label"])
    answered = [n for n in names if frame.select("id", column(n)).n_unique() > tasks]
    if usual is None or usual in answered:
        return
    classes = [n for n in names if n != usual and 1 < frame[n].n_unique() <= _MOST_CLASSES]
    classes = [n for n in classes if n in answered or frame[n].n_unique() < tasks]
    if rivals := [n for n in classes if not frame[n].equals(frame[usual], check_names=False)]:
        raise CorpusStatsError(
            f"{context.name}: this export does not say which of {listing([usual, *rivals])} the "
            "annotators gave, and which came with the tasks. Pass "
            f"{' or '.join(option('label_column', name) for name in (*rivals, usual))}, or export "
            "the project as JSON.",
            flags=["--label-column"],
        )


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
