"""From each model's predictions to the counts behind its accuracy and its confusions."""

from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.analyses.reliance.contrasts import reliance_tests
from corpus_stats.schema import PROBABILITY_PREFIX
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.labelled import LabelledSplit, Rows, labelled_split
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import write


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


def _counts(split: LabelledSplit, rows: Rows, said: np.ndarray, names: list[str]) -> pl.DataFrame:
    """subset, cue, gold, predicted and n. The rows with no cue count all pairs."""
    # An answer of -1 is none, and falls into a cell that is dropped.
    cell, found = rows.label * (len(names) + 1) + said + 1, []
    for subset, kept in split.in_subsets():
        for cue, fired in ((None, slice(None)), *zip(rows.cues, rows.fired[:, kept], strict=True)):
            cells, sizes = np.unique(cell[kept][fired], return_counts=True)
            gold, answer = np.divmod(cells, len(names) + 1)
            counted = zip(gold.tolist(), answer.tolist(), sizes.tolist(), strict=True)
            found += [(subset, cue, names[g], names[a - 1], n) for g, a, n in counted if a]
    texts = dict.fromkeys(("subset", "cue", "gold", "predicted"), pl.String)
    return pl.DataFrame(found, {**texts, "n": pl.Int64}, orient="row")


@stage(version=4)
def score_model(
    out: Path, predictions: list[File], split: LabelledSplit, about: dict[str, str | None]
) -> None:
    """One model's counts and reliance tests."""
    rows = split.load()
    said, names = split.answers(predictions, rows)
    write(_counts(split, rows, said, names), out, "model_counts")
    rows, said = rows.only(said >= 0), said[said >= 0]
    write(reliance_tests(rows, said, split.labels, names), out, "reliance_tests")
    n = np.bincount(rows.group)
    sizes = {"n": n, "n_correct": np.bincount(rows.group[said == rows.label], minlength=len(n))}
    by_group = pl.DataFrame(sizes).filter(pl.col("n") > 0).group_by(pl.all()).len("groups")
    write(by_group.cast(pl.Int64).sort("n", "n_correct"), out, "model_groups")
    write(pl.DataFrame([about], dict.fromkeys(about, pl.String)), out, "models")


def add(audit: AuditBuilder) -> None:
    tables = audit.tables
    tables.drop("models", "model_counts", "model_groups", "reliance_tests")
    for split, models in audit.models_by_split().items():
        judged = labelled_split(audit, split)
        jobs = (
            score_model(
                tables.files("predictions", split, model.name),
                judged,
                {"origin": model.origin, "matched": model.how, "family": model.family},
            )
            for model in models
        )
        for model, output in zip(
            models, audit.run(f"Scoring models on {split}", jobs), strict=True
        ):
            tables.add_outputs(split, [output], model.name)
