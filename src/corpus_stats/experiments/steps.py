"""The cached steps of every experiment: keep some pairs, train on them, predict them."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from corpus_stats.errors import CorpusStatsError
from corpus_stats.models import saved
from corpus_stats.models.kinds import Training, load_model, train_model
from corpus_stats.models.vectors import Vectors
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.runner import Runner
from corpus_stats.workspace.tables import InMemory


@dataclass(frozen=True)
class Subject:
    """A model that `load_model` can open. Only the hash of its content goes into a key."""

    source: str
    sha256: str
    vectors: str | None = None

    def cache_key(self) -> str:
        return self.sha256


@dataclass(frozen=True)
class Recipe:
    """How a network is trained. `start` is a model to fine-tune."""

    kind: str
    vectors: Vectors
    size: str | None
    epochs: int | None
    seed: int
    start: Subject | None = None


@stage(version=1)
def keep_pairs(folder: Path, rows: InMemory) -> None:
    rows.frame.write_parquet(folder / "pairs.parquet")


def kept(frame: pl.DataFrame, runner: Runner) -> File:
    """The frame as a file in the cache. Made here, as tasks exchange paths and not frames."""
    return keep_pairs(InMemory(frame.rechunk())).run(runner.workspace)["pairs"]


@stage(version=1)
def train_network(folder: Path, recipe: Recipe, pairs: File, dev: File) -> Facts:
    training = Training(
        kind=recipe.kind,
        seed=recipe.seed,
        vectors=recipe.vectors.source,
        size=None if recipe.start else recipe.size,
        epochs=recipe.epochs,
        start=Path(recipe.start.source) if recipe.start else None,
        # A stage's own folder, WORKSPACE/cache/..., does not outlive a kill.
        checkpoints=folder.parents[1] / "checkpoints",
    )
    train_model(training, pl.read_parquet(pairs.path), pl.read_parquet(dev.path), folder)
    settings = saved.read_record(folder)[1]
    facts = ("train_pairs", "dev_pairs", "dev_accuracy", "best_epoch")
    return {name: settings[name] for name in facts}


@stage(version=1)
def predict_pairs(folder: Path, model: Subject, pairs: File) -> None:
    predictions = load_model(model.source, model.vectors).predict(pl.read_parquet(pairs.path))
    if "predicted" not in predictions.columns:
        raise CorpusStatsError(f"{model.source} gives scores only, and an experiment tests labels.")
    predictions.drop("predicted_score", strict=False).write_parquet(folder / "predictions.parquet")


def trained(
    title: str, recipe: Recipe, pairs: pl.DataFrame, dev: pl.DataFrame, runner: Runner
) -> tuple[Subject, Facts]:
    """One at a time: PyTorch takes every core, and its random state is shared by threads."""
    files = [
        kept(part.select("premise", "hypothesis", "label").drop_nulls("label"), runner)
        for part in (pairs, dev)
    ]
    output = runner.one(title, train_network(recipe, *files))
    folder, weights = output["model"].path.parent, output["weights"].sha256
    return Subject(str(folder), weights, recipe.vectors.source), output.facts
