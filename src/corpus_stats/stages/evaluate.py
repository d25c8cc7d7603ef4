"""From predictions to the counts and tests behind the model views."""

import itertools
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.schema import ALL, PROBABILITY_PREFIX, in_label_order
from corpus_stats.stages.count import in_shard, labelled, tally
from corpus_stats.stages.draft import Draft
from corpus_stats.stats import significance
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write

#: What `evaluate` adds to a manifest.
TABLES = ("models", "model_counts", "reliance_tests", "paired_tests")


def stored_form(predictions: pl.DataFrame) -> pl.DataFrame:
    """pair, predicted, predicted_score and any p_ columns, as the predictions table has them."""
    columns = [name for name in predictions.columns if name.startswith(PROBABILITY_PREFIX)]
    labels = [name.removeprefix(PROBABILITY_PREFIX) for name in columns]
    own = [
        pl.when(pl.col("predicted") == label).then(predictions[column])
        for label, column in zip(labels, columns, strict=True)
    ]
    lists = pl.Series(predictions.select(columns).to_numpy()).arr.to_list() if columns else None
    return predictions.select(
        pl.col("pair").cast(pl.Int64),
        pl.col("predicted").cast(pl.String),
        pl.col("predicted_score").cast(pl.Float64),
        confidence=pl.coalesce(*own, pl.lit(None)).cast(pl.Float64),
        probability_labels=pl.lit(labels or None, pl.List(pl.String)),
        probabilities=pl.lit(lists).cast(pl.List(pl.Float64)),
    )


@stage(version=1)
def score_model(
    out: Path,
    predictions: list[File],
    shards: list[tuple[File, list[File]]],
    split: dict[str, File],
    origin: str,
    matched: str,
) -> None:
    """One model's counts and reliance tests. `shards` has each shard's features and hits."""
    counts = []
    for features, hits in shards:
        given = read(predictions).filter(in_shard(features)).select("pair", "predicted")
        pairs = labelled(split["ranking"], features).join(given.drop_nulls(), on="pair")
        counts.append(tally(pairs, hits, split["subsets"], ["gold", "predicted"]))
    keys = ("subset", "cue", "gold", "predicted")
    totals = pl.concat(counts).group_by(keys).agg(pl.col("n").sum()).sort(keys)
    write(totals, out, "model_counts")
    available = read(split["cues"]).filter(pl.col("unavailable_because").is_null())
    cues, labels = available.collect()["cue"], read(split["labels"]).collect()["label"]
    write(
        _reliance(totals.filter(subset=ALL), cues.to_list(), labels.to_list()),
        out,
        "reliance_tests",
    )
    write(pl.DataFrame({"origin": [origin], "matched": [matched]}), out, "models")


def _reliance(counts: pl.DataFrame, cues: list[str], labels: list[str]) -> pl.DataFrame:
    k: Counter[tuple[str | None, str, str]] = Counter()
    n: Counter[tuple[str | None, str]] = Counter()
    for cue, gold, predicted, size in counts.select("cue", "gold", "predicted", "n").iter_rows():
        k[cue, gold, predicted] += size
        n[cue, gold] += size
    outputs = in_label_order([*labels, *counts["predicted"]]) if len(counts) else []
    rows = []
    for cue, gold, predicted in itertools.product(cues, labels, outputs):
        with_cue = k[cue, gold, predicted], n[cue, gold]
        without = k[None, gold, predicted] - with_cue[0], n[None, gold] - with_cue[1]
        rows.append((cue, gold, predicted, *with_cue, *without))
    p_values = [significance.fisher_exact(*row[3:]) for row in rows]
    schema = dict.fromkeys(("cue", "gold", "predicted"), pl.String)
    sizes = dict.fromkeys(("k_with", "n_with", "k_without", "n_without"), pl.Int64)
    return pl.DataFrame(rows, schema={**schema, **sizes}, orient="row").with_columns(
        p_value=pl.Series(p_values, dtype=pl.Float64),
        p_adjusted=pl.Series(significance.holm(p_values), dtype=pl.Float64),
    )


@stage(version=1)
def pair_models(
    out: Path, predictions: dict[str, list[File]], pairs: list[File], ranking: File
) -> None:
    """A paired test of every two models, on the pairs that both predicted."""
    gold_scores = read(pairs).select("pair", "score").drop_nulls().collect()
    gold = read(ranking).select("pair", "label").collect()
    size = read(pairs).select(pl.len()).collect().item()
    right, scores = {}, {}
    for name, files in predictions.items():
        right[name] = np.full(size, -1, np.int8)
        for file in files:
            given = read(file).select("pair", "predicted").drop_nulls().collect()
            span = pl.col("pair").is_between(given["pair"].min(), given["pair"].max())
            marked = gold.filter(span).join(given, on="pair") if len(given) else None
            if marked is not None:
                right[name][marked["pair"]] = marked["label"].cast(pl.String) == marked["predicted"]
        given = read(files).select("pair", "predicted_score").drop_nulls().collect()
        scores[name] = gold_scores.join(given, on="pair", maintain_order="left")
    rows = []
    for first, second in itertools.permutations(sorted(predictions), 2):
        tests = (
            _accuracies(right[first], right[second]),
            _correlations(scores[first], scores[second]),
        )
        rows += [(first, second, *test) for test in tests if test]
    schema = {
        **dict.fromkeys(("first", "second", "measure"), pl.String),
        **dict.fromkeys(("n", "only_first", "only_second"), pl.Int64),
        **dict.fromkeys(("difference", "p_value"), pl.Float64),
    }
    write(pl.DataFrame(rows, schema=schema, orient="row"), out, "paired_tests")


def _accuracies(first: np.ndarray, second: np.ndarray) -> tuple[object, ...] | None:
    """Each array has 1 for right, 0 for wrong and -1 for not judged."""
    if not (n := np.count_nonzero((first >= 0) & (second >= 0))):
        return None
    ahead = int(np.count_nonzero((first == 1) & (second == 0)))
    behind = int(np.count_nonzero((first == 0) & (second == 1)))
    p_value = significance.mcnemar_exact(ahead, behind)
    return "accuracy", int(n), ahead, behind, float((ahead - behind) / n), p_value


def _correlations(first: pl.DataFrame, second: pl.DataFrame) -> tuple[object, ...] | None:
    both = first.join(second.drop("score"), on="pair", maintain_order="left").drop("pair")
    if both.is_empty():
        return None
    if any(column.n_unique() < 2 for column in both):
        return "pearson", len(both), None, None, None, None
    r = np.corrcoef(both.to_numpy().T).tolist()
    p_value = significance.williams(r[0][1], r[0][2], r[1][2], len(both))
    return "pearson", len(both), None, None, r[0][1] - r[0][2], p_value


def add(audit: Draft) -> None:
    """Fill the model tables afresh."""
    tables, models = audit.tables, audit.models
    tables.drop(*TABLES)
    for split in sorted({model.split for model in models}):
        own = sorted((model for model in models if model.split == split), key=lambda m: m.name)
        predictions = {model.name: tables.files("predictions", split, model.name) for model in own}
        shards = list(zip(tables.files("features", split), tables.hits(split), strict=True))
        files = {
            name: tables.file(name, split) for name in ("ranking", "subsets", "cues", "labels")
        }
        jobs = [score_model(predictions[m.name], shards, files, m.origin, m.how) for m in own]
        jobs.append(pair_models(predictions, tables.files("pairs", split), files["ranking"]))
        *scored, paired = audit.run(f"Scoring models on {split}", jobs)
        for model, output in zip(own, scored, strict=True):
            tables.add_outputs(split, [output], model.name)
        tables.add_outputs(split, [paired])
