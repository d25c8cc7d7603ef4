"""A model's predictions, read as they come and matched to the pairs of one split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from corpus_stats.corpora import locating
from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.formats import columns
from corpus_stats.formats.stream import shown
from corpus_stats.formats.table import Table, as_table, read_table
from corpus_stats.predictions import matching, mistakes, outputs
from corpus_stats.predictions.naming import Naming, number_of
from corpus_stats.schema import PROBABILITY_PREFIX, in_label_order
from corpus_stats.settings.model import ModelSettings


@dataclass(frozen=True)
class Aligned:
    split: str
    #: pair (ascending, unique), predicted, predicted_score and, where given, p_<label>.
    frame: pl.DataFrame
    how: str
    notes: list[str]
    warnings: list[str]


def align(
    source: Path | pl.DataFrame,
    splits: Mapping[str, pl.LazyFrame],
    labels: Sequence[str],
    settings: ModelSettings,
) -> Aligned:
    """Match predictions to the split that `settings` names, or to the only one that they fit."""
    if isinstance(source, pl.DataFrame):
        table = as_table(source, f"The table of {settings.name!r}")
    else:
        expected = [name for name in (settings.prediction_column, settings.id_column) if name]
        table = read_table(source, settings, expected)
    if not settings.id_column and settings.prediction_column != "1":
        table = outputs.with_ids(table)
    splits = _candidates(splits, settings.split)
    keys = matching.find_keys(table, settings.id_column)
    scored = any(
        pairs.select(pl.col("score").count()).collect().item() for pairs in splits.values()
    )
    taken = [*keys.ids, *(keys.texts or ())]
    found = outputs.read_outputs(table, settings.prediction_column, taken, list(labels), scored)
    match = matching.match(table, keys, splits)
    pairs = splits[match.split]
    rows = match.rows.join(pairs.select("pair", "label").collect(), on="pair").sort("pair")
    result = Aligned(
        match.split,
        pl.DataFrame(),
        match.how,
        [*table.notes, *found.notes, *match.notes],
        [*table.warnings, *found.warnings, *match.warnings],
    )
    naming = Naming(labels, settings.label_names)
    rows = _with_labels(rows, table, found, naming, result)
    scores = pl.lit(None, pl.Float64) if found.scores is None else found.scores.gather(rows["row"])
    rows = rows.with_columns(predicted_score=scores)
    kinds = [name for name in ("predicted", "predicted_score") if rows[name].count()]
    _check_kinds(kinds, table, bool(labels), scored)
    given = rows.drop_nulls(kinds)
    _check_coverage(rows, given, table, pairs, settings.allow_partial, result)
    result.warnings.extend(mistakes.suspicions(rows, naming, "position" in match.how))
    result.warnings.extend(_gold_warnings(rows, table, taken, found))
    shares = [name for name in given.columns if name.startswith(PROBABILITY_PREFIX)]
    frame = given[["pair", "predicted", "predicted_score", *shares]].cast({"pair": pl.Int64})
    return Aligned(result.split, frame, result.how, result.notes, result.warnings)


def _candidates(splits: Mapping[str, pl.LazyFrame], name: str | None) -> Mapping[str, pl.LazyFrame]:
    if name is None:
        return splits
    for spelling in (name, locating.split_value(name)):
        if spelling in splits:
            return {spelling: splits[spelling]}
    raise CorpusStatsError(f"The corpus has no split {name!r}. Its splits are {listing(splits)}.")


def _with_labels(
    rows: pl.DataFrame, table: Table, found: outputs.Outputs, naming: Naming, result: Aligned
) -> pl.DataFrame:
    """Add `predicted`, `class` (the file's number for it) and the probabilities."""
    typed, shares = found.predicted, found.probabilities
    if typed is None and shares is not None:
        typed = _likeliest(shares)
    if typed is None:
        return rows.with_columns(
            pl.lit(None, pl.String).alias("predicted"), pl.lit(None).alias("class")
        )
    naming.check()
    values = [value for value in typed.unique(maintain_order=True).drop_nulls() if value]
    cells = typed.gather(rows["row"])
    classes = cells.replace_strict(
        {v: number_of(v) for v in values}, default=None, return_dtype=pl.Int64
    )
    numbers = [number for value in values if (number := number_of(value)) is not None]
    if classes.count() * 2 > cells.count() and not naming.names and not naming.is_numbered:
        count = shares.width if shares is not None else max(numbers) + 1
        raise _needs_names(table, mistakes.orders(classes, rows["label"], naming, count), naming)
    width = shares.width if shares is not None and "0" in shares.columns else None
    if width and naming.names and width != len(naming.names):
        raise CorpusStatsError(
            f"{table.name} has {width} numbers a row, "
            f"but --label-names gives {len(naming.names)} names."
        )
    meant = {value: naming.model_label(value) for value in values}
    # Some scripts copy "-" or -1 onto the rows that have no gold label.
    judged = set(cells.filter(rows["label"].is_not_null()).unique())
    for value, label in meant.items():
        if label is None and (value in judged or value not in ("-", "-1")):
            choices = [f"{n} ({name})" for n, name in enumerate(naming.names or ())] or naming.known
            row = (typed == value).arg_true()[0]
            flag = "--prediction-column" if row or table.named else "--header"
            raise table.error(
                row,
                f"the prediction {shown(value)} is not one of the labels {listing(choices)}. "
                f"Correct it, or check {flag} and --label-names.",
            )
    stored = {value: naming.label(value) for value in values}
    if merged := {f"{meant[v]} as {stored[v]}" for v in values if meant[v] != stored[v]}:
        result.notes.append(
            "The corpus is two-way, so predictions are collapsed after the likeliest label is "
            f"chosen, counting {' and '.join(sorted(merged))}."
        )
    predicted = cells.replace_strict(stored, default=None, return_dtype=pl.String)
    rows = rows.with_columns(predicted.alias("predicted"), classes.alias("class"))
    if shares is None:
        return rows
    return rows.with_columns(_probabilities(shares[rows["row"]], predicted, table, naming, result))


def _likeliest(shares: pl.DataFrame) -> pl.Series:
    """The name of each row's largest column; the first, where they tie."""
    top = shares.max_horizontal()
    firsts = [pl.when(pl.lit(column == top)).then(pl.lit(column.name)) for column in shares]
    return pl.select(pl.coalesce(firsts)).to_series()


def _needs_names(
    table: Table, scored: list[tuple[float, tuple[str, ...]]], naming: Naming
) -> CorpusStatsError:
    each = f" Each order would give this accuracy:{mistakes.table_of(scored)}" if scored else ""
    return CorpusStatsError(
        f"{table.name} numbers its labels, and the corpus names them ({', '.join(naming.known)}). "
        f"Pass --label-names with the model's names for 0, 1, 2.{each}"
    )


def _probabilities(
    shares: pl.DataFrame, predicted: pl.Series, table: Table, naming: Naming, result: Aligned
) -> list[pl.Series]:
    names = {column: naming.label(column) for column in shares.columns}
    if unknown := [column for column, label in names.items() if label is None]:
        fix = "Pass --label-names to keep them." if "0" in unknown else "Check their names."
        result.warnings.append(
            f"The probabilities of {table.name} are left out: {listing(unknown)} "
            f"name no labels of the corpus. {fix}"
        )
        return []
    likeliest = _likeliest(shares).replace_strict(names, default=None, return_dtype=pl.String)
    if (other := (likeliest != predicted).sum()) * 20 > len(predicted):
        result.warnings.append(
            f"On {other:,} rows the predicted label is not the likeliest one. Unless a threshold "
            "chose it, check the order of the probabilities and --label-names."
        )
    zero = shares.to_series() * 0
    return [
        sum((shares[c] for c in names if names[c] == label), zero).alias(PROBABILITY_PREFIX + label)
        for label in in_label_order([*naming.known, *filter(None, names.values())])
    ]


def _check_kinds(kinds: list[str], table: Table, labelled: bool, scored: bool) -> None:
    if not kinds:
        raise CorpusStatsError(f"{table.name} has no prediction in any row. Check the file.")
    if labelled != scored and ("predicted" if labelled else "predicted_score") not in kinds:
        own, other = ("labels", "scores") if labelled else ("scores", "labels")
        raise CorpusStatsError(
            f"{table.name} holds {other}, but the corpus has only {own} to judge them by."
        )


def _check_coverage(
    rows: pl.DataFrame,
    given: pl.DataFrame,
    table: Table,
    pairs: pl.LazyFrame,
    allow_partial: bool,
    result: Aligned,
) -> None:
    absent = matching.missing(given.select("pair"), pairs)
    needed = pairs.select(matching.has_gold().sum()).collect().item()
    if not needed:
        result.warnings.append(f"The split {result.split!r} has no labels to judge the model by.")
    if absent.is_empty():
        return
    covers = f"{needed - absent.height:,} of the {needed:,} labelled pairs of {result.split!r}"
    if allow_partial and absent.height < needed:
        result.notes.append(f"The predictions cover {covers}.")
        return
    if len(blank := rows.join(absent, on="pair")["row"].sort()):
        raise table.error(blank[0], "the prediction is empty. Fill it in, or pass --allow-partial.")
    pair, pair_id = absent.row(0)
    raise CorpusStatsError(
        f"{table.name} covers {covers}: {absent.height:,} are missing, such as "
        f"{f'the id {shown(pair_id)}' if pair_id else f'pair {pair}'}. "
        "Pass --allow-partial to judge the model on those that it covers."
    )


def _gold_warnings(
    rows: pl.DataFrame, table: Table, taken: list[str], found: outputs.Outputs
) -> list[str]:
    """Warnings about gold labels in the file: taken for predictions, or unlike the corpus's."""
    own = "" if found.predicted is None else found.predicted.name
    right = (rows["predicted"] == rows["label"]).drop_nulls()
    if len(right) >= 20 and right.all() and columns.find([own], columns.ROLES["label"]):
        return [f"{own!r} is right on every pair. Check that it does not hold the gold labels."]
    name = outputs.gold_column(table, [*taken, own])
    if name is None or table.frame[name].n_unique() > 20:
        return []
    both = rows.select("label", own=table.frame[name].gather(rows["row"])).drop_nulls()
    cells = both.group_by("label", "own").len()
    # Under any names for the labels, and with either side the finer one.
    agree = max(cells.group_by(by).agg(pl.col("len").max())["len"].sum() for by in ("label", "own"))
    if agree >= 0.98 * both.height:
        return []
    return [
        f"If {name!r} holds gold labels, they differ from the corpus's on at least "
        f"{both.height - agree:,} of {both.height:,} pairs. Check the split and the row order."
    ]
