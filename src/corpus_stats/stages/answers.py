"""Each model's answer to each example, and its credit. Whatever is said of accuracy starts here."""

from pathlib import Path

import polars as pl

from corpus_stats.kinds import Kind
from corpus_stats.schema import PROBABILITY_PREFIX, REPORTED, TRUNCATED
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write

_STATUS = pl.when(pl.col("answer").is_null()).then(pl.lit("unparsed")).otherwise(pl.lit("answered"))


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


def _with_reports(
    answers: pl.DataFrame, given: pl.DataFrame, examples: pl.DataFrame
) -> pl.DataFrame:
    """Add each answer's status and its file's own verdict, which an example's first pair has."""
    if not (carried := [name for name in (REPORTED, TRUNCATED) if name in given.columns]):
        return answers.with_columns(status=_STATUS)
    reports = examples.select("example", "pair").join(given.select("pair", *carried), on="pair")
    answers = answers.join(reports.drop("pair"), on="example", how="left", maintain_order="left")
    cut = pl.col(TRUNCATED) if TRUNCATED in carried else pl.lit(False)
    status = pl.when(cut).then(pl.lit("truncated")).otherwise(_STATUS)
    return answers.with_columns(status=status).drop(TRUNCATED, strict=False)


@stage(version=2)
def score_answers(
    out: Path,
    kind: Kind,
    predictions: list[File],
    examples: list[File],
    about: dict[str, str | None],
) -> None:
    """One model's answers, and their sums by group, from which its intervals come."""
    credited = []
    for n, file in enumerate(predictions):
        given = read(file).drop("probability_labels", "probabilities").collect()
        span = pl.col("pair").is_between(given["pair"].min(), given["pair"].max())
        own = read(examples).filter(span).collect()
        answers = kind.answers(given, own)
        write(_with_reports(answers, given, own), out, f"answers-{n:05}")
        judged = answers.drop_nulls("credit").join(own, on="example")
        chance = pl.col("chance") if "chance" in own.columns else pl.lit(None, pl.Float64)
        credited.append(judged.select("group_id", "credit", chance=chance))
    judged = pl.concat(credited)
    n_correct = pl.col("credit").sum().round(9)
    by_group = judged.group_by("group_id").agg(n=pl.len().cast(pl.Int64), n_correct=n_correct)
    sizes = by_group.group_by("n", "n_correct").agg(groups=pl.len().cast(pl.Int64))
    write(sizes.sort("n", "n_correct"), out, "model_groups")
    model = pl.DataFrame([about], dict.fromkeys(about, pl.String))
    write(model.hstack(judged.select(pl.col("chance").mean().round(12))), out, "models")


def add(audit: AuditBuilder) -> None:
    tables = audit.tables
    tables.drop("models", "answers", "model_groups")
    jobs = {
        (model.split, model.name): score_answers(
            audit.kind,
            tables.files("predictions", model.split, model.name),
            tables.files("examples", model.split),
            {"origin": model.origin, "matched": model.how, "family": model.family},
        )
        for model in audit.models_in_order()
    }
    audit.store_by_model("Scoring the models", jobs)
