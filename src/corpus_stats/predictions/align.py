"""A model's predictions, read as they come and matched to the pairs of one split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from corpus_stats.corpora.layouts import single_text
from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.formats import columns
from corpus_stats.formats.table import Table, as_table, read_table
from corpus_stats.predictions import coverage, layouts, matching, mistakes, outputs
from corpus_stats.predictions.by_position import with_blank_lines
from corpus_stats.predictions.keys import find_keys
from corpus_stats.predictions.labelling import with_labels
from corpus_stats.predictions.naming import Naming
from corpus_stats.predictions.targets import named_options
from corpus_stats.schema import PROBABILITY_PREFIX, SIDES, UNPARSED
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
    noun: str = "pair",
) -> Aligned:
    """Match labels or scores to the split that `settings` names, or to the only one that fits."""
    gold = pl.col("label").is_not_null() | pl.col("score").is_not_null()
    splits = {
        name: pairs.with_columns(example="pair", example_id="pair_id", gold=gold)
        for name, pairs in matching.candidates(splits, settings.split).items()
    }
    table, found = layouts.read(table_of(source, splits, settings), settings)
    if found is None and not settings.id_column and settings.prediction_column != "1":
        table = outputs.with_ids(table)
    both = columns.text_columns(table.frame.columns) or ()
    texts = _texts(table, both, splits)
    keys = find_keys(table, noun, texts, settings.id_column, settings.prediction_column)
    scored = any(
        pairs.select(pl.col("score").count()).collect().item() for pairs in splits.values()
    )
    taken = [*keys.ids, *both]
    found = found or outputs.read_outputs(table, settings, taken, list(labels), scored)
    match = matching.match(table, keys, splits, settings)
    pairs = splits[match.split]
    rows = match.rows.join(pairs.select("example", "pair", "label").collect(), on="example")
    rows = rows.sort("pair")
    naming = named_options(rows, found, Naming(labels, settings.label_names, settings.rules))
    rows = with_labels(rows, table, found, naming, settings)
    scores = pl.lit(None, pl.Float64) if found.scores is None else found.scores.gather(rows["row"])
    rows = rows.with_columns(predicted_score=scores)
    kinds = [name for name in ("predicted", "predicted_score") if rows[name].count()]
    _check_kinds(kinds, table, bool(labels), scored)
    predicted, has_label = pl.col("predicted"), pl.col("label").is_not_null()
    rows = rows.with_columns(
        answered=pl.all_horizontal(pl.col(kinds).is_not_null()),
        unparsed=predicted.is_null() & has_label & ("predicted" in kinds),
        credit=(predicted == pl.col("label")).cast(pl.Int8),
    )
    _require_answers(rows, "predicted" in kinds, table, pairs, settings)
    kept = coverage.settle(rows, table, pairs, match.split, settings, noun)
    suspicions = [
        *mistakes.suspicions(rows, naming, "position" in match.how),
        *mistakes.gold_warnings(rows, table, taken, found),
    ]
    shares = [name for name in rows.columns if name.startswith(PROBABILITY_PREFIX)]
    said = pl.when("unparsed").then(pl.lit(UNPARSED)).otherwise(predicted).alias("predicted")
    return Aligned(
        match.split,
        kept.rows.select(pl.col("pair").cast(pl.Int64), said, "predicted_score", *shares),
        match.how,
        [*table.notes, *match.notes, *found.notes, *kept.notes],
        [*table.warnings, *match.warnings, *found.warnings, *kept.warnings, *suspicions],
        kept.unparsed,
    )


def table_of(
    source: Path | pl.DataFrame, splits: Mapping[str, pl.LazyFrame], settings: ModelSettings
) -> Table:
    if isinstance(source, pl.DataFrame):
        return as_table(source, f"The table of {settings.name!r}", settings)
    expected = [*filter(None, (settings.prediction_column, settings.id_column)), "doc_id"]
    return with_blank_lines(read_table(source, settings, expected), source, splits.values())


def _texts(
    table: Table, both: Sequence[str], splits: Mapping[str, pl.LazyFrame]
) -> pl.DataFrame | None:
    """The file's two texts or, for a corpus that has no premises, its one."""
    if both:
        return table.frame.select(**dict(zip(SIDES, both, strict=True)))
    one = columns.find(table.frame.columns, (*single_text.TEXTS, "hypothesis"))
    premises = (pairs.select((pl.col("premise") != "").any()) for pairs in splits.values())
    if one and not any(found.collect().item() for found in premises):
        return table.frame.select(hypothesis=one)
    return None


def _require_answers(
    rows: pl.DataFrame, labels: bool, table: Table, pairs: pl.LazyFrame, settings: ModelSettings
) -> None:
    given = rows.filter("answered").select("example")
    if (empty := rows.join(matching.missing(given, pairs), on="example")["row"].sort()).is_empty():
        return
    if settings.unparsed == "wrong" and not labels:
        raise table.error(
            empty[0],
            f"there is no score to count as wrong. Pass {option('unparsed', 'skip')}.",
            "--unparsed",
        )
    if not (settings.unparsed or settings.allow_partial):
        what = f"empty, or {option('extract')} finds nothing in it" if settings.extract else "empty"
        fix = " or ".join(option("unparsed", way) for way in ("wrong", "skip")[not labels :])
        raise table.error(
            empty[0],
            f"the prediction is {what} ({len(empty):,} of {rows.height:,} are). "
            f"Fill it in, or pass {fix}.",
            "--unparsed",
        )


def _check_kinds(kinds: list[str], table: Table, labelled: bool, scored: bool) -> None:
    if not kinds:
        raise CorpusStatsError(f"{table.name} has no prediction in any row. Check the file.")
    if labelled != scored and ("predicted" if labelled else "predicted_score") not in kinds:
        own, other = ("labels", "scores") if labelled else ("scores", "labels")
        raise CorpusStatsError(
            f"{table.name} holds {other}, but the corpus has only {own} to judge them by."
        )
