"""A file with a row for each option, folded into one with a row for each item."""

import json
from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from corpus_stats.formats import columns
from corpus_stats.formats.table import Table
from corpus_stats.kinds.choice import outputs
from corpus_stats.kinds.choice.index import ItemIndex
from corpus_stats.settings.model import ModelSettings

_IDS = (*columns.ROLES["pair_id"], "itemid", "questionid", "item")


def folded(table: Table, splits: Mapping[str, ItemIndex], settings: ModelSettings) -> Table | None:
    """None if the file has a row for each item already."""
    frame, names = table.frame, table.frame.columns
    id_ = columns.find(names, _IDS)
    if settings.id_column:
        id_ = columns.chosen(names, settings.id_column, "--id-column", table.name)
    question = columns.find(names, ("premise", "question", "prompt"))
    option = columns.find(names, ("hypothesis", "option", "response", "completion"))
    sizes = [[*map(len, known.options)] for known in splits.values()]
    whole = [own for own in sizes if sum(own) == len(frame)]
    if any(len(own) == len(frame) for own in sizes) and not whole:
        return None
    repeated = [
        name
        for name in (id_, option and question)
        if name and (frame[name] != "").all() and frame[name].is_duplicated().all()
    ]
    if repeated and (repeated[0] == id_ or not whole):
        item = frame[repeated[0]]
    elif whole and not any(len(own) == len(frame) for own in sizes):
        item = pl.Series([n for n, size in enumerate(whole[0]) for _ in range(size)])
    else:
        return None
    scores = outputs.by_option(table, settings.prediction_column, id_)
    rows = pl.DataFrame({"key": item, "scores": scores, "line": range(len(frame))})
    own = {"id": id_ if id_ in repeated else None, "question": question, "options": option}
    rows = rows.with_columns(frame[name].alias(key) for key, name in own.items() if name)
    if option and rows["options"].str.contains(r"^(\d{1,2}|[A-Za-z])$").all() and not question:
        # The options' positions or letters, by which the rows of an item are put in order.
        rows = rows.sort(pl.col("options").str.to_lowercase().str.zfill(2)).drop("options")
    lists = [name for name in ("scores", "options") if name in rows.columns]
    items = rows.group_by("key").agg(*lists, pl.exclude(lists).min()).sort("line").drop("key")
    texts = (pl.Series(name, list(map(json.dumps, items[name].to_list()))) for name in lists)
    return replace(
        table,
        frame=items.drop("line").with_columns(texts),
        lines=table.lines.gather(items["line"]),
        named=True,
    )
