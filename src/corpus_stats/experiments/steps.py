"""The cached steps of every experiment: keep some pairs, train on them, predict them."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from corpus_stats.models import saved
from corpus_stats.models.kinds import Training
from corpus_stats.models.loading import load_model
from corpus_stats.models.vectors import Vectors
from corpus_stats.settings.probe import Asking
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.runner import Runner
from corpus_stats.workspace.tables import InMemory, read


@dataclass(frozen=True)
class Subject:
    """A saved bow or infersent. Only the hash of its content goes into a key."""

    source: str
    sha256: str
    vectors: str | None = None

    def cache_key(self) -> str:
        return self.sha256


@dataclass(frozen=True)
class Plan:
    """How a network is trained. `start` is a model to fine-tune."""

    kind: str
    vectors: Vectors
    size: str | None
    epochs: int | None
    seed: int
    recipe: str | None
    start: Subject | None = None


@stage(version=1)
def keep_pairs(folder: Path, rows: InMemory) -> None:
    rows.frame.write_parquet(folder / "pairs.parquet")


def kept(frame: pl.DataFrame, runner: Runner) -> File:
    """The frame as a file in the cache. Made here, as tasks exchange paths and not frames."""
    return keep_pairs(InMemory(frame.rechunk())).run(runner.workspace)["pairs"]


@stage(version=2)
def train_network(folder: Path, plan: Plan, pairs: File, dev: File) -> Facts:
    """A saved model, and its weights after each epoch. Training never sees a test set."""
    from corpus_stats.models.encoders import train

    training = Training(
        kind=plan.kind,
        seed=plan.seed,
        vectors=plan.vectors.source,
        size=plan.size,
        epochs=plan.epochs,
        start=Path(plan.start.source) if plan.start else None,
        recipe=plan.recipe,
        # A stage's own folder, WORKSPACE/cache/..., does not outlive a kill.
        checkpoints=folder.parents[1] / "checkpoints",
    )
    settings = train(read(pairs).collect(), read(dev).collect(), training, folder, keep_epochs=True)
    saved.write_record(folder, plan.kind, settings)
    facts = ("train_pairs", "dev_pairs", "dev_accuracy", "best_epoch", "recipe")
    return {name: settings[name] for name in facts}


@stage(version=1)
def score_epochs(folder: Path, model: Subject, epochs: int, pairs: File) -> Facts:
    """`epochs` is in the key because runs of two lengths can have the same best epoch."""
    from corpus_stats.models.encoders import accuracy_by_epoch

    settings = saved.read_record(Path(model.source))[1] | {"vectors": model.vectors}
    return {"accuracy": accuracy_by_epoch(Path(model.source), settings, read(pairs).collect())}


@stage(version=1)
def predict_pairs(folder: Path, model: Subject, pairs: File) -> None:
    predictions = load_model(model.source, Asking(vectors=model.vectors)).predict(
        read(pairs).collect()
    )
    predictions.write_parquet(folder / "predictions.parquet")


def trained(
    title: str, plan: Plan, pairs: pl.DataFrame, dev: pl.DataFrame, runner: Runner
) -> tuple[Subject, Facts]:
    """One at a time: PyTorch takes every core, and its random state is shared by threads."""
    output = runner.one(title, train_network(plan, kept(pairs, runner), kept(dev, runner)))
    folder, weights = output["model"].path.parent, output["weights"].sha256
    return Subject(str(folder), weights, plan.vectors.source), output.facts
