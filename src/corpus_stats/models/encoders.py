"""The paper's bag of words and InferSent, as kinds of model."""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from safetensors.torch import load_file, save

from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.messages import log, progress
from corpus_stats.models import saved
from corpus_stats.models.device import device
from corpus_stats.models.fitting import Task, accuracy, fit
from corpus_stats.models.kinds import Training
from corpus_stats.models.network import Encoded, Network, Rows
from corpus_stats.models.outputs import classified
from corpus_stats.models.recipes import DEFAULT_RECIPE, Recipe, recipe_named
from corpus_stats.models.vectors import Vectors
from corpus_stats.schema import in_label_order
from corpus_stats.workspace.cache import content_key
from corpus_stats.workspace.files import replacing

#: LSTM units in each direction, and the classifier's hidden units.
SIZES = {"cpu": (128, 512), "paper": (2048, 512)}
DEFAULT_SIZE, DEFAULT_EPOCHS = "cpu", 20
_WEIGHTS = "weights.safetensors"
#: Without a dev split, one premise in this many is held out with all its pairs.
_HOLD_OUT_EVERY = 20


@dataclass(frozen=True)
class Encoder:
    network: Network
    vectors: Vectors
    labels: list[str]
    language: str
    marks: bool

    def predict(self, pairs: pl.DataFrame) -> pl.DataFrame:
        found = np.empty((len(pairs), len(self.labels)))
        encoded = Encoded.of(pairs, self.vectors, self.language, self.marks)
        with progress("Predicting", len(pairs)) as advance:
            for rows, batch in self.network.probabilities(encoded, np.arange(len(pairs))):
                found[rows] = batch.numpy()
                advance(len(rows))
        return classified(found, self.labels)


def load(folder: Path, settings: dict[str, Any]) -> Encoder:
    network = _network(settings)
    network.load_state_dict(load_file(folder / _WEIGHTS))
    marks = _recipe(settings).marks
    return Encoder(network, _own_vectors(settings), settings["labels"], settings["language"], marks)


def accuracy_by_epoch(folder: Path, settings: dict[str, Any], pairs: pl.DataFrame) -> list[float]:
    """On labelled pairs, for a model that was trained with `keep_epochs`."""
    model, targets = load(folder, settings), _targets(pairs, settings)
    encoded = Encoded.of(pairs, model.vectors, model.language, model.marks)
    found = []
    for epoch, _ in enumerate(settings["dev_accuracy"], 1):
        model.network.load_state_dict(load_file(folder / saved.EPOCH.format(epoch)))
        found.append(accuracy(model.network, encoded, targets, np.arange(len(pairs))))
    return found


def train(
    pairs: pl.DataFrame,
    dev: pl.DataFrame,
    training: Training,
    folder: Path,
    keep_epochs: bool = False,
) -> dict[str, Any]:
    pairs, dev = _train_and_dev(pairs, dev)
    both = pl.concat([pairs, dev])
    labels = in_label_order(pairs["label"])
    if training.start:
        settings = _continued(training.start, training, labels)
        vectors = _own_vectors(settings)
    else:
        settings, vectors = _new(training, labels), Vectors.at(training.vectors)
    recipe = _recipe(settings)
    encoded = Encoded.of(both, vectors, settings["language"], recipe.marks)
    settings |= {
        "vectors": vectors.source,
        "vectors_sha256": vectors.sha256,
        "width": encoded.table.shape[1],
    }
    task = Task(
        title=f"Training {training.kind}",
        pairs=encoded,
        targets=_targets(both, settings),
        train=np.arange(len(pairs)),
        dev=np.arange(len(pairs), len(both)),
        seed=training.seed,
        epochs=training.epochs or DEFAULT_EPOCHS,
        recipe=recipe,
    )
    with torch.random.fork_rng():
        torch.manual_seed(training.seed)
        network = _network(settings)
        if training.start:
            network.load_state_dict(load_file(training.start / _WEIGHTS))
        checkpoint = _checkpoint(training.checkpoints, network, task, keep_epochs)
        # Beside the checkpoint, because `folder` does not outlive a kill.
        epochs = checkpoint.with_suffix("") if checkpoint else folder

        def after_epoch(epoch: int) -> None:
            if keep_epochs:
                with replacing(epochs / saved.EPOCH.format(epoch)) as draft:
                    draft.write_bytes(_weights(network))

        reached = fit(network, task, checkpoint, after_epoch)
    (folder / _WEIGHTS).write_bytes(_weights(network))
    if checkpoint:
        if keep_epochs:
            shutil.copytree(epochs, folder, dirs_exist_ok=True)
        checkpoint.unlink(missing_ok=True)
        shutil.rmtree(epochs, ignore_errors=True)
    return settings | {
        "seed": training.seed,
        "train_pairs": len(pairs),
        "dev_pairs": len(dev),
        "dev_accuracy": reached.history,
        "best_epoch": reached.best_epoch,
    }


def _targets(pairs: pl.DataFrame, settings: dict[str, Any]) -> Rows:
    positions = {label: i for i, label in enumerate(settings["labels"])}
    return pairs["label"].replace_strict(positions, default=-1).cast(pl.Int64).to_numpy()


def _recipe(settings: dict[str, Any]) -> Recipe:
    return recipe_named(settings.get("recipe", DEFAULT_RECIPE))


def _train_and_dev(pairs: pl.DataFrame, dev: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    pairs, dev = (
        part.select("premise", "hypothesis", "label").drop_nulls("label") for part in (pairs, dev)
    )
    if pairs["premise"].n_unique() < 2:
        raise CorpusStatsError("This model learns from labels, and the corpus has too few of them.")
    if dev.is_empty():
        held = pl.col("premise").rank("dense") % _HOLD_OUT_EVERY == 1
        pairs, dev = pairs.filter(~held), pairs.filter(held)
        log.info("No dev split: holding out %s training pairs to stop early on.", f"{len(dev):,}")
    return pairs, dev


def _new(training: Training, labels: list[str]) -> dict[str, Any]:
    size = training.size or DEFAULT_SIZE
    if size not in SIZES:
        raise CorpusStatsError(f"No size is named {size!r}. Choose from {listing(SIZES)}.")
    if len(labels) < 2:
        raise CorpusStatsError(f"Training needs two labels or more, and has {listing(labels)}.")
    units, hidden = SIZES[size]
    return {
        "labels": labels,
        "language": training.language,
        "units": units if training.kind == "infersent" else None,
        "hidden": hidden,
        "recipe": training.recipe or DEFAULT_RECIPE,
    }


def _continued(start: Path, training: Training, labels: list[str]) -> dict[str, Any]:
    kind, settings = saved.read_record(start)
    if kind != training.kind:
        raise CorpusStatsError(f"{start} is a model of kind {kind}, not {training.kind}.")
    if training.size:
        raise CorpusStatsError(f"A {option('start')} model keeps its size. Drop {option('size')}.")
    recipe = settings.get("recipe", DEFAULT_RECIPE)
    if training.recipe not in (None, recipe):
        raise CorpusStatsError(
            f"{start} was trained with {option('recipe', recipe)}, which shaped its classifier, "
            f"and it keeps that recipe. Leave {option('recipe')} out."
        )
    if new := [label for label in labels if label not in settings["labels"]]:
        raise CorpusStatsError(
            f"{start} predicts {listing(settings['labels'])}, and cannot learn {listing(new)}."
        )
    return settings | {"vectors": training.vectors or settings["vectors"], "recipe": recipe}


def _own_vectors(settings: dict[str, Any]) -> Vectors:
    vectors = Vectors.at(settings["vectors"])
    if vectors.sha256 != settings["vectors_sha256"]:
        raise CorpusStatsError(
            f"The vectors in {vectors.source} are not those that the model was trained with. Give "
            f"the same ones with {option('vectors')}."
        )
    return vectors


def _network(settings: dict[str, Any]) -> Network:
    shape = settings["width"], settings["units"], settings["hidden"], len(settings["labels"])
    return Network(*shape, _recipe(settings).linear).to(device())


def _weights(network: Network) -> bytes:
    # Cloned because an LSTM's weights share one buffer on a GPU, which safetensors refuses.
    return save({name: weight.cpu().clone() for name, weight in network.state_dict().items()})


def _checkpoint(
    folder: Path | None, network: Network, task: Task, keep_epochs: bool
) -> Path | None:
    """A file named by everything that decides the result, so that no other run resumes it."""
    if folder is None:
        return None
    digest = hashlib.sha256(_weights(network))
    for part in (task.pairs.table.cpu().numpy(), task.pairs.ids, task.pairs.starts, task.targets):
        digest.update(part.tobytes())
    key = content_key(digest.hexdigest(), len(task.train), task.seed, task.epochs, keep_epochs)
    return folder / f"{key}.safetensors"
