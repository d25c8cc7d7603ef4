"""The zero-shot pipeline of `transformers`: `labels` and `scores`, both sorted by score."""

from dataclasses import replace

from corpus_stats.formats import columns
from corpus_stats.formats.table import Table
from corpus_stats.predictions.cells import first_filled, parsed, scored_labels
from corpus_stats.predictions.values import Outputs
from corpus_stats.settings.model import ModelSettings


def read(table: Table, settings: ModelSettings) -> tuple[Table, Outputs | None] | None:
    frame = table.frame
    labels, scores = (columns.find(frame.columns, [name]) for name in ("labels", "scores"))
    if not labels or not scores or settings.prediction_column not in (None, labels, scores):
        return None
    first = parsed(first_filled(frame[labels]))
    # Lists of numbers are gold labels, one-hot or by annotator.
    if not first or not all(isinstance(label, str) for label in first):
        return None
    rows = []
    for number, cells in enumerate(zip(frame[labels], frame[scores], strict=True)):
        try:
            rows.append(list(zip(*(parsed(cell or "[]") for cell in cells), strict=True)))
        except (TypeError, ValueError):
            raise table.error(
                number, f"{labels} and {scores} must be lists of one length."
            ) from None
    rest = replace(table, frame=frame.drop(labels))
    return rest, scored_labels(rows, table, "a zero-shot pipeline")
