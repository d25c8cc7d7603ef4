"""Accuracy and Pearson correlation of shared-task predictions, with bootstrap intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from corpus_stats.corpora.protocol import LANGUAGE_PAIR, entailment_scores
from corpus_stats.errors import CorpusStatsError
from corpus_stats.messages import log
from corpus_stats.settings.folders import Location
from corpus_stats.shared_task import bootstrap
from corpus_stats.shared_task.entries import Entry, read_entries
from corpus_stats.shared_task.estimates import Estimates, estimate, outputs
from corpus_stats.shared_task.passages import read_passages

#: Each measure's gold column, predicted column and resampling.
_MEASURES = {
    "accuracy": ("label", "predicted", bootstrap.accuracies),
    "pearson": ("score", "predicted_score", bootstrap.correlations),
}
_COLUMNS: dict[str, Any] = {
    "n": pl.Int64,
    **dict.fromkeys(_MEASURES, pl.Float64),
    **{f"{name}_{end}": pl.Float64 for name in _MEASURES for end in ("low", "high")},
    **{f"n_{name}": pl.Int64 for name in _MEASURES},
}
_BY_LANGUAGE = pl.List(pl.Struct({"language_pair": pl.String, **_COLUMNS}))


@dataclass(frozen=True)
class Scoring:
    entries: list[Entry]
    #: What `score` returns.
    scores: pl.DataFrame
    #: By measure and then method, its value in each resample of all the pairs.
    resamples: dict[str, dict[str, bootstrap.Array]]
    #: model, cue, n, k: it got k of the cue's n counterexamples right.
    counterexamples: pl.DataFrame
    #: How the word overlap rate alone correlates with the gold scores.
    overlap_pearson: float | None


def evaluate(gold: str | Path, sources: Sequence[str | Path], workspace: Location) -> Scoring:
    passages = read_passages(gold, workspace)
    entailment_scores(passages["label"])
    if not passages["label"].count() and not passages["score"].count():
        raise CorpusStatsError(f"{gold} has no scores. Give the gold file, not its unscored copy.")
    entries = read_entries(sources, passages.height)
    stated = passages[LANGUAGE_PAIR]
    languages = stated.fill_null("unstated") if stated.count() else stated
    names = languages.drop_nulls().unique().sort().to_list()
    # Part 0 is every pair. With one language pair, it is that as well.
    parts = [pl.repeat(True, passages.height, eager=True)]
    parts += [languages == name for name in names if len(names) > 1]
    by_language = range(len(parts) - len(names), len(parts))
    for entry in entries:
        _check_overlap(entry, passages, gold)
    estimates = estimate(passages, parts, entries)
    if estimates.scores["n"].is_between(1, bootstrap.ENOUGH_PAIRS - 1).any():
        log.warning(bootstrap.TOO_FEW)

    rows = []
    resamples: dict[str, dict[str, bootstrap.Array]] = {name: {} for name in _MEASURES}
    for number, entry in enumerate(entries):
        pairs = passages.hstack(outputs(entry))
        found = [
            _with_intervals(estimates.scores.filter(entry=number, part=part), pairs.filter(mask))
            for part, mask in enumerate(parts)
        ]
        overall, drawn = found[0]
        for measure, values in drawn.items():
            resamples[measure][entry.name] = values
        each = [
            {"language_pair": n, **found[p][0]} for n, p in zip(names, by_language, strict=True)
        ]
        rows.append({"model": entry.name, **overall, "by_language_pair": each})
    scores = pl.DataFrame(rows, {"model": pl.String, **_COLUMNS, "by_language_pair": _BY_LANGUAGE})
    overlap = estimates.overlap.filter(part=0)["pearson"]
    counted = _counterexamples(estimates, by_language or [0], entries)
    return Scoring(entries, scores, resamples, counted, next(iter(overlap), None))


def _check_overlap(entry: Entry, passages: pl.DataFrame, gold: str | Path) -> None:
    wanted = {"entailment": passages["label"].count(), "semantics": passages["score"].count()}
    given = [column.name for column in entry.predictions if column.count()]
    if not any(wanted[name] for name in given):
        raise CorpusStatsError(
            f"{entry.name} gives only {given[0]}, and {gold} has none to compare it with. "
            "Check which side of the comma the values are on."
        )
    for name in given:
        if not wanted[name]:
            log.info("%s: its %s is not scored, as %s has none.", entry.name, name, gold)


def _with_intervals(
    estimates: pl.DataFrame, pairs: pl.DataFrame
) -> tuple[dict[str, Any], dict[str, bootstrap.Array]]:
    """A row of scores, and the resamples behind its intervals."""
    row = dict.fromkeys(_COLUMNS) | {"n": 0}
    if estimates.height:
        row |= estimates.select("n", *_MEASURES).row(0, named=True)
    drawn = {}
    for measure, (gold, predicted, resample) in _MEASURES.items():
        row[f"n_{measure}"] = pairs.drop_nulls([gold, predicted]).height
        if row[measure] is not None:
            drawn[measure] = resample(pairs[gold], pairs[predicted])
            row[f"{measure}_low"], row[f"{measure}_high"] = bootstrap.interval(drawn[measure])
    return row, drawn


def _counterexamples(
    estimates: Estimates, parts: Sequence[int], entries: Sequence[Entry]
) -> pl.DataFrame:
    """Summed over the language pairs, as a cue can be measured in some and not in others."""
    names = {number: entry.name for number, entry in enumerate(entries)}
    return (
        estimates.counterexamples.filter(pl.col("part").is_in(list(parts)))
        .group_by(
            pl.col("entry").replace_strict(names, return_dtype=pl.String).alias("model"), "cue"
        )
        .agg(n=pl.col("n_counter").sum(), k=pl.col("k_counter").sum())
        .sort("model", "cue")
    )
