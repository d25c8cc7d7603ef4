"""A model's predictions, read as they come and matched to the pairs of one split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from corpus_stats.corpora.layouts import single_text
from corpus_stats.errors import CorpusStatsError, option
from corpus_stats.formats import columns
from corpus_stats.formats.table import Table
from corpus_stats.predictions import (
    checksums,
    coverage,
    layouts,
    log_labels,
    matching,
    mistakes,
    outputs,
    sources,
)
from corpus_stats.predictions.in_prompts import examples_in
from corpus_stats.predictions.keys import Match
from corpus_stats.predictions.labelling import with_labels
from corpus_stats.predictions.naming import Naming
from corpus_stats.predictions.own_gold import with_own_gold
from corpus_stats.predictions.sources import Given, Predictions
from corpus_stats.predictions.targets import named_options
from corpus_stats.predictions.values import Outputs
from corpus_stats.schema import PROBABILITY_PREFIX, REPORTED, SIDES, TRUNCATED, UNPARSED
from corpus_stats.settings.model import ModelSettings


@dataclass(frozen=True)
class Aligned:
    split: str
    #: pair (ascending, unique), predicted, predicted_score and, where given, p_<label>,
    #: reported_credit and truncated.
    frame: pl.DataFrame
    how: str
    notes: list[str]
    warnings: list[str]
    #: How many answers to labelled pairs named no label.
    unparsed: int = 0


def align(
    source: Predictions,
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
    given = sources.read(source, splits, settings)
    table, found = given.table, None
    if given.log:
        found = log_labels.outputs_of(given.samples, table, settings.extract)
    else:
        table, found = layouts.read(table, settings)
    if found is None and not settings.id_column and settings.prediction_column != "1":
        table = outputs.with_ids(table)
    both = columns.text_columns(table.frame.columns) or ()
    texts = _in_prompts(given, splits)
    texts = _texts(table, both, splits) if texts is None else texts
    keys = given.keys(table, noun, texts, settings.id_column, settings.prediction_column)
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
    rows = with_own_gold(rows, table, taken, found, naming, settings.as_given)
    checked = checksums.checked(
        _with_plain(rows, given, found, naming), given, table, settings, noun
    )
    kept = coverage.settle(checked.rows, table, pairs, match.split, settings, noun)
    suspicions = [*mistakes.one_answer(rows["predicted"])] if labels[1:] else []
    if not settings.as_given:
        suspicions += _suspicions(rows, given, table, match, found, naming, settings, noun)
    own = [
        n
        for n in kept.rows.columns
        if n.startswith(PROBABILITY_PREFIX) or n in (REPORTED, TRUNCATED)
    ]
    said = pl.when("unparsed").then(pl.lit(UNPARSED)).otherwise(predicted).alias("predicted")
    return Aligned(
        match.split,
        kept.rows.select(pl.col("pair").cast(pl.Int64), said, "predicted_score", *own),
        match.how,
        [*table.notes, *match.notes, *found.notes, *checked.notes, *kept.notes],
        [*table.warnings, *found.warnings, *kept.warnings, *suspicions],
        kept.unparsed,
    )


def _with_plain(rows: pl.DataFrame, given: Given, found: Outputs, naming: Naming) -> pl.DataFrame:
    """Mark the answers that no tool could have read as another label."""
    if given.reported is None or found.predicted is None or found.targets is not None:
        return rows.with_columns(plain=True)
    typed = found.predicted.gather(rows["row"])
    bare = [
        text for text in typed.drop_nulls().unique() if len(text) < 100 and naming.is_label(text)
    ]
    # Where a log's gold label is the corpus's, it can only have compared the texts otherwise.
    compared = pl.col("rekeyed").is_not_null() & bool(given.log)
    return rows.with_columns(plain=typed.is_in(bare) & ~compared)


def _suspicions(
    rows: pl.DataFrame,
    given: Given,
    table: Table,
    match: Match,
    found: Outputs,
    naming: Naming,
    settings: ModelSettings,
    noun: str,
) -> list[str]:
    """Stop where another reading is decisively better, unless a log's gold labels settle it."""
    if given.log and rows["rekeyed"].count():
        return []
    name = "" if found.predicted is None else found.predicted.name
    if not settings.prediction_column and columns.find([name], columns.ROLES["label"]):
        mistakes.check_not_gold(name, rows["credit"], table, noun)
    # A shift may also rename labels that cycle, and another order of them is the likelier fault.
    return [
        *mistakes.check_order(rows, naming, table),
        *mistakes.check_rows(rows["predicted"], rows["label"], match, table),
    ]


def _in_prompts(given: Given, splits: Mapping[str, pl.LazyFrame]) -> pl.DataFrame | None:
    """The texts of the examples that a log's prompts hold, or the prompt where it holds none."""
    if not any(prompts := [sample.asked for sample in given.samples]):
        return None
    known = (
        pl.concat(pairs.select(SIDES) for pairs in splits.values())
        .unique(maintain_order=True)
        .collect()
    )
    found = pl.Series(examples_in(prompts, known.rows()), dtype=pl.Int64)
    if found.count() * 2 <= len(found):
        return None
    return pl.DataFrame([known[side].gather(found).fill_null(pl.Series(prompts)) for side in SIDES])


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
