"""What `Trainer.predict` of `transformers` returns: `predictions`, `label_ids` and `metrics`."""

import json
from dataclasses import replace
from typing import Any

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.formats.table import Table
from corpus_stats.predictions.cells import parsed
from corpus_stats.predictions.values import Outputs
from corpus_stats.settings.model import ModelSettings

_FIELDS = {"predictions", "label_ids", "metrics"}


def read(table: Table, settings: ModelSettings) -> tuple[Table, Outputs | None] | None:
    frame = table.frame
    fields = {name.partition(".")[0] for name in frame.columns}
    if "predictions" not in frame or not fields & _FIELDS - {"predictions"}:
        return None
    if frame.height == 1 and (fields - {"label_ids", "predictions"} or not frame["label_ids"][0]):
        table = _unfolded(table)
    if "label_ids" not in table.frame or "gold" in table.frame:
        return table, None
    # -100 and -1 mark the pairs that have no label.
    gold = table.frame["label_ids"].replace(["-100", "-1"], "").alias("gold")
    return replace(table, frame=table.frame.drop("label_ids").with_columns(gold)), None


def _unfolded(table: Table) -> Table:
    """One object of lists as a row a pair. Other lists of that length, such as ids, are kept."""
    lists = {name: parsed(cell) for name, cell in table.frame.row(0, named=True).items()}
    if not lists["predictions"]:
        return table
    count = len(lists["predictions"])
    for name, values in lists.items():
        if values and len(values) != count and name == "label_ids":
            raise CorpusStatsError(
                f"{table.name} has {count:,} predictions but {len(values):,} label_ids. If the "
                "model returns more than logits, save only the first item of `predictions`."
            )
    cells = {
        name: [_text(value) for value in values]
        for name, values in lists.items()
        if values and len(values) == count and not name.startswith("metrics")
    }
    lines = pl.int_range(1, count + 1, eager=True)
    return replace(table, frame=pl.DataFrame(cells), lines=lines, unit="item")


def _text(value: Any) -> str:
    if isinstance(value, list) and len(value) == 1:  # A regression has one output.
        value = value[0]
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)
