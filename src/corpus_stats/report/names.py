"""Cues, baselines and leaks under the names that a kind of corpus gives them."""

import polars as pl

from corpus_stats import kinds
from corpus_stats.workspace.views import Views

_OF_NAMES = ("cue", "model", "other", "baseline", "kind", "row", "twins")


def shown(views: Views, frame: pl.DataFrame) -> pl.DataFrame:
    """A table's or a chart's rows. A partial model has its coverage beside its name."""
    frame, kind = views.named(frame), kinds.of(views)
    for column in frame.select(pl.col(pl.String)):
        if column.name.lower() in _OF_NAMES:
            cells = column.drop_nulls().unique()  # A cell of twins names several cues.
            names = {cell: ", ".join(map(kind.shown, cell.split(", "))) for cell in cells}
            frame = frame.with_columns(column.replace(names))
    return frame


def model_name(views: Views, model: str) -> str:
    return kinds.of(views).shown(views.model_name(model))
