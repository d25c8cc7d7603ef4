"""The text-classification pipeline of `transformers` with `top_k`: a list of {label, score}."""

import re
from dataclasses import replace
from typing import Any

import polars as pl

from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.formats import columns
from corpus_stats.formats.table import Table
from corpus_stats.predictions.cells import first_filled, parsed, scored_labels
from corpus_stats.predictions.values import Outputs
from corpus_stats.settings.model import ModelSettings

_SOURCE = "a text-classification pipeline"


def read(table: Table, settings: ModelSettings) -> tuple[Table, Outputs | None] | None:
    frame = table.frame
    if not table.named and "1.label" in frame:
        # A row that is a list of objects is read as the columns 1.label, 1.score, 2.label and on.
        places = [name for name in frame.columns if re.fullmatch(r"\d+\.label", name)]
        scores = [name.replace("label", "score") for name in places]
        if {*scores} <= {*frame.columns}:
            both = zip(frame[places].iter_rows(), frame[scores].iter_rows(), strict=True)
            rows = [[entry for entry in zip(*row, strict=True) if any(entry)] for row in both]
            return _bare(table), scored_labels(rows, table, _SOURCE)
    names = frame.columns
    if given := settings.prediction_column:
        names = [columns.chosen(names, given, "--prediction-column", table.name)]
    found = [name for name in names if _entries(first_filled(frame[name]))]
    # A column of labels beside the lists is the prediction, as it may follow a threshold.
    if not found or columns.find([name for name in names if name not in found], columns.PREDICTED):
        return None
    if len(found) > 1:
        raise CorpusStatsError(
            f"{table.name} has predictions in {listing(found)}. "
            f"Choose one with {option('prediction_column')}.",
            flags=["--prediction-column"],
        )
    rows = []
    for number, cell in enumerate(frame[found[0]]):
        if (entries := _entries(cell or "[]")) is None:
            raise table.error(number, "this is not a list of labels with scores. Correct it.")
        rows.append(entries)
    return table, scored_labels(rows, table, _SOURCE)


def _bare(table: Table) -> Table:
    """The table without `1.label`, which would be taken for a gold label."""
    return replace(table, frame=pl.DataFrame({"prediction": table.frame.to_series()}))


def _entries(cell: str) -> list[tuple[Any, Any]] | None:
    value = parsed(cell)
    if value and len(value) == 1 and isinstance(value[0], list):  # A batch of one.
        value = value[0]
    if not isinstance(value, list):
        return None
    if all(isinstance(entry, dict) and {"label", "score"} <= entry.keys() for entry in value):
        return [(entry["label"], entry["score"]) for entry in value]
    return None
