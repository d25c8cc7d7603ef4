"""From each model's predictions to the counts behind its accuracy and its confusions."""

from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.schema import PROBABILITY_PREFIX
from corpus_stats.stages.count import in_shard, labelled, tally
from corpus_stats.stages.draft import Draft
from corpus_stats.stages.judged import Judged, judged_files
from corpus_stats.stages.reliance import reliance_tests
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write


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


@stage(version=2)
def score_model(
    out: Path,
    predictions: list[File],
    shards: list[tuple[File, list[File]]],
    split: Judged,
    about: dict[str, str | None],
) -> None:
    """One model's counts and reliance tests. `shards` has each shard's features and hits."""
    counts = []
    for features, hits in shards:
        given = read(predictions).filter(in_shard(features)).select("pair", "predicted")
        pairs = labelled(split.ranking, features).join(given.drop_nulls(), on="pair")
        counts.append(tally(pairs, hits, split.subsets, ["gold", "predicted"]))
    keys = ("subset", "cue", "gold", "predicted")
    write(pl.concat(counts).group_by(keys).agg(pl.col("n").sum()).sort(keys), out, "model_counts")

    rows = split.load()
    said, names = split.answers(predictions, rows)
    rows, said = rows.only(said >= 0), said[said >= 0]
    write(reliance_tests(rows, said, split.labels, names), out, "reliance_tests")
    sizes = {"n": np.bincount(rows.group), "n_correct": np.bincount(rows.group, said == rows.label)}
    by_group = pl.DataFrame(sizes).filter(pl.col("n") > 0).group_by(pl.all()).len("groups")
    write(by_group.cast(pl.Int64).sort("n", "n_correct"), out, "model_groups")
    write(pl.DataFrame([about], dict.fromkeys(about, pl.String)), out, "models")


def add(audit: Draft) -> None:
    tables = audit.tables
    tables.drop("models", "model_counts", "model_groups", "reliance_tests")
    for split, models in audit.models_by_split().items():
        shards = list(zip(tables.files("features", split), tables.hits(split), strict=True))
        jobs = (
            score_model(
                tables.files("predictions", split, model.name),
                shards,
                judged_files(audit, split),
                {"origin": model.origin, "matched": model.how, "family": model.family},
            )
            for model in models
        )
        for model, output in zip(
            models, audit.run(f"Scoring models on {split}", jobs), strict=True
        ):
            tables.add_outputs(split, [output], model.name)
