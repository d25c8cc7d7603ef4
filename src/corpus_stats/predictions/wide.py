"""One file with a column, or an object, for each model."""

from collections import defaultdict
from pathlib import Path

import polars as pl

from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.formats import columns
from corpus_stats.formats.table import Table, read_table
from corpus_stats.predictions.keys import find_keys
from corpus_stats.settings.model import ModelSettings

#: These say which example a row is for, or what its answer is, and so are no models.
_OF_THE_CORPUS = (
    *("question", "premise", "hypothesis", "sentence1", "sentence2", "text", "choices", "options"),
    *("subject", "category", "answer", "label", *columns.GOLD),
)
#: The columns that may hold a model's free text, the likeliest first.
REPLIES = (
    *("prediction", "pred", "predicted", "predictedanswer", "modelanswer", "modeloutput"),
    *("response", "reply", "completion", "generation", "generatedtext", "output", "solution"),
)
VERDICTS = ("iscorrect", "correct")


def _read(path: Path, settings: ModelSettings) -> tuple[Table, list[str]]:
    """The file, and its columns that are of no model."""
    table = read_table(path, settings, [*filter(None, [settings.id_column])])
    ids = find_keys(table, "", None, settings.id_column).ids
    names = (name for name in table.frame.columns if "." not in name or name in ids)
    return table, [name for name in names if name in ids or columns.find([name], _OF_THE_CORPUS)]


def by_column(path: Path, settings: ModelSettings) -> dict[str, pl.DataFrame]:
    """Each model's answers as `prediction`, beside the columns that are of no model."""
    if settings.prediction_column or settings.correct_column:
        raise CorpusStatsError(
            f"{option('wide', True)} takes every column for a model, so it cannot be given with "
            f"{option('prediction_column')} or {option('correct_column')}."
        )
    table, shared = _read(path, settings)
    if not table.named and not settings.header:  # Nothing but `wide` says that these are names.
        table, shared = _read(path, settings.model_copy(update={"header": "yes"}))
    if found := _by_object(table, shared):
        return found
    models = [cells for cells in table.frame if cells.name not in shared and (cells != "").any()]
    if not table.named or not models:
        raise CorpusStatsError(
            f"{option('wide', True)} names each model after its column, but {table.name} has "
            f"{'only ids and texts' if table.named else 'no header'}."
        )
    return {cells.name: table.frame.select(*shared, prediction=cells) for cells in models}


def by_object(path: Path, settings: ModelSettings) -> dict[str, pl.DataFrame]:
    """As `by_column`, if each record has an object with a reply for each of several models."""
    return _by_object(*_read(path, settings))


def _by_object(table: Table, shared: list[str]) -> dict[str, pl.DataFrame]:
    objects: dict[str, dict[str, pl.Series]] = defaultdict(dict)
    for cells in table.frame:
        model, _, key = cells.name.rpartition(".")
        objects[model][key] = cells
    found = {
        model: table.frame.select(
            *shared,
            *(own[key].alias(key) for key in columns.every(list(own), VERDICTS)),
            prediction=own[reply],
        )
        for model, own in objects.items()
        if model and (reply := columns.find(list(own), REPLIES))
    }
    return found if len(found) > 1 else {}
