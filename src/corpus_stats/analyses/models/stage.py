"""A paired test of every two models, on the examples that both answered."""

import itertools
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.analyses.models.paired import Test, accuracies, credits
from corpus_stats.schema import BASELINES
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stats import significance
from corpus_stats.stats.reliance import shared_variance
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write

_OF_A_MODEL = ("answers", "predictions")
_SCHEMA = {
    **dict.fromkeys(("first", "second", "measure"), pl.String),
    **dict.fromkeys(("n", "only_first", "only_second"), pl.Int64),
    **dict.fromkeys(("difference", "p_value"), pl.Float64),
}


def _correlations(first: pl.DataFrame, second: pl.DataFrame) -> Test | None:
    both = first.join(second.select("pair", "predicted_score"), on="pair", maintain_order="left")
    group, series = both["group_id"].rank("dense").to_numpy(), both.drop("pair", "group_id")
    if both.is_empty():
        return None
    if any(column.n_unique() < 2 for column in series):
        return "pearson", len(both), None, None, None, None
    values = series.to_numpy().T
    gold, *others = (values - values.mean(axis=1, keepdims=True)) / values.std(
        axis=1, keepdims=True
    )
    r = np.corrcoef(values).tolist()
    # Each pair's influence on the two correlations shows how far groups inflate their variance.
    one, other = (gold * x - r[0][i] * (gold**2 + x**2) / 2 for i, x in enumerate(others, 1))
    terms = one - other
    shared = shared_variance(terms, np.bincount(group, terms))
    effect = 1 + shared / max(float(np.square(terms).sum()), 1e-9)
    p_value = significance.williams(r[0][1], r[0][2], r[1][2], len(both) / round(effect, 9))
    return "pearson", len(both), None, None, r[0][1] - r[0][2], p_value


@stage(version=4)
def pair_models(
    out: Path, models: dict[str, dict[str, list[File]]], pairs: list[File], examples: list[File]
) -> None:
    """`models` has each one's answers and predictions."""
    grouped = read(examples).select("pair", "group_id")
    group = grouped.select(pl.col("group_id").rank("dense") - 1).collect().to_series().to_numpy()
    scored = read(pairs).select("pair", "score").drop_nulls()
    gold = scored.join(grouped, on="pair", maintain_order="left").collect()
    right, scores = {}, {}
    for name, files in models.items():
        right[name] = credits(files["answers"], len(group))
        if len(gold):
            given = read(files["predictions"]).select("pair", "predicted_score").drop_nulls()
            scores[name] = gold.join(given.collect(), on="pair", maintain_order="left")
    found = []
    for first, second in itertools.combinations(sorted(models), 2):
        tests = (
            accuracies(right[first], right[second], group),
            _correlations(scores[first], scores[second]) if scores else None,
        )
        found += [(first, second, *test) for test in tests if test]
    table = pl.DataFrame(found, schema=_SCHEMA, orient="row")
    # Our baselines are corrected apart, so that they cost the user's comparisons no power.
    ours = pl.any_horizontal(pl.col("first", "second").is_in(BASELINES))
    holm = pl.col("p_value").map_batches(_holm, pl.Float64)
    table = table.with_columns(p_adjusted=holm.over("measure", ours))
    mirrored = table.with_columns(
        first="second",
        second="first",
        only_first="only_second",
        only_second="only_first",
        difference=0 - pl.col("difference"),
    )
    write(pl.concat([table, mirrored]), out, "paired_tests")


def _holm(p_values: pl.Series) -> pl.Series:
    return pl.Series(significance.holm(p_values.to_list()), dtype=pl.Float64)


def add(audit: AuditBuilder) -> None:
    tables = audit.tables
    tables.drop("paired_tests")
    jobs = {}
    for split, models in audit.models_by_split().items():
        if len(models) > 1:
            files = {
                m.name: {table: tables.files(table, split, m.name) for table in _OF_A_MODEL}
                for m in models
            }
            jobs[split] = [
                pair_models(files, *(tables.files(t, split) for t in ("pairs", "examples")))
            ]
    audit.store_all("Comparing the models", jobs)
