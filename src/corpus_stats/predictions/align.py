"""A model's predictions, read as they come and matched to the pairs of one split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from corpus_stats.corpora.splits import split_value
from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.formats.table import Table, as_table, read_table
from corpus_stats.predictions import coverage, layouts, matching, mistakes, outputs
from corpus_stats.predictions.by_position import with_blank_lines
from corpus_stats.predictions.keys import find_keys
from corpus_stats.predictions.labelling import with_labels
from corpus_stats.predictions.naming import Naming
from corpus_stats.predictions.targets import named_options
from corpus_stats.schema import PROBABILITY_PREFIX
from corpus_stats.settings.model import ModelSettings


@dataclass(frozen=True)
class Aligned:
    split: str
    #: pair (ascending, unique), predicted, predicted_score and, where given, p_<label>.
    frame: pl.DataFrame
    how: str
    notes: list[str]
    warnings: list[str]
    #: How many answers to labelled pairs named no label.
    unparsed: int = 0


def align(
    source: Path | pl.DataFrame,
    splits: Mapping[str, pl.LazyFrame],
    labels: Sequence[str],
    settings: ModelSettings,
) -> Aligned:
    """Match predictions to the split that `settings` names, or to the only one that they fit."""
    splits = candidates(splits, settings.split)
    table, found = layouts.read(_table(source, splits, settings), settings)
    if found is None and not settings.id_column and settings.prediction_column != "1":
        table = outputs.with_ids(table)
    keys = find_keys(table, settings.id_column, settings.prediction_column)
    scored = any(
        pairs.select(pl.col("score").count()).collect().item() for pairs in splits.values()
    )
    taken = [*keys.ids, *(keys.texts or ())]
    found = found or outputs.read_outputs(table, settings, taken, list(labels), scored)
    match = matching.match(table, keys, splits)
    pairs = splits[match.split]
    rows = match.rows.join(pairs.select("pair", "label").collect(), on="pair").sort("pair")
    naming = named_options(rows, found, Naming(labels, settings.label_names, settings.rules))
    rows = with_labels(rows, table, found, naming, settings)
    scores = pl.lit(None, pl.Float64) if found.scores is None else found.scores.gather(rows["row"])
    rows = rows.with_columns(predicted_score=scores)
    kinds = [name for name in ("predicted", "predicted_score") if rows[name].count()]
    _check_kinds(kinds, table, bool(labels), scored)
    kept = coverage.settle(rows, kinds, table, pairs, match.split, settings)
    suspicions = [
        *mistakes.suspicions(rows, naming, "position" in match.how),
        *mistakes.gold_warnings(rows, table, taken, found),
    ]
    shares = [name for name in rows.columns if name.startswith(PROBABILITY_PREFIX)]
    return Aligned(
        match.split,
        kept.rows[["pair", "predicted", "predicted_score", *shares]].cast({"pair": pl.Int64}),
        match.how,
        [*table.notes, *match.notes, *found.notes, *kept.notes],
        [*table.warnings, *match.warnings, *found.warnings, *kept.warnings, *suspicions],
        kept.unparsed,
    )


def _table(
    source: Path | pl.DataFrame, splits: Mapping[str, pl.LazyFrame], settings: ModelSettings
) -> Table:
    if isinstance(source, pl.DataFrame):
        return as_table(source, f"The table of {settings.name!r}")
    expected = [*filter(None, (settings.prediction_column, settings.id_column)), "doc_id"]
    return with_blank_lines(read_table(source, settings, expected), source, splits.values())


def candidates(splits: Mapping[str, pl.LazyFrame], name: str | None) -> Mapping[str, pl.LazyFrame]:
    if name is None:
        return splits
    for spelling in (name, split_value(name)):
        if spelling in splits:
            return {spelling: splits[spelling]}
    raise CorpusStatsError(f"The corpus has no split {name!r}. Its splits are {listing(splits)}.")


def _check_kinds(kinds: list[str], table: Table, labelled: bool, scored: bool) -> None:
    if not kinds:
        raise CorpusStatsError(f"{table.name} has no prediction in any row. Check the file.")
    if labelled != scored and ("predicted" if labelled else "predicted_score") not in kinds:
        own, other = ("labels", "scores") if labelled else ("scores", "labels")
        raise CorpusStatsError(
            f"{table.name} holds {other}, but the corpus has only {own} to judge them by."
        )
