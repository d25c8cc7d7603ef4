"""The paper's bag of words and InferSent, as kinds of model."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from safetensors.torch import load_file, save

from corpus_stats.errors import CorpusStatsError, listing
from corpus_stats.messages import log, progress
from corpus_stats.models import saved
from corpus_stats.models.device import device
from corpus_stats.models.fitting import Task, fit
from corpus_stats.models.kinds import Training
from corpus_stats.models.network import Encoded, Network
from corpus_stats.models.outputs import classified
from corpus_stats.models.vectors import Vectors
from corpus_stats.schema import in_label_order
from corpus_stats.workspace.cache import content_key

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

    def predict(self, pairs: pl.DataFrame) -> pl.DataFrame:
        found = np.empty((len(pairs), len(self.labels)))
        encoded = Encoded.of(pairs, self.vectors, self.language)
        with progress("Predicting", len(pairs)) as advance:
            for rows, batch in self.network.probabilities(encoded, np.arange(len(pairs))):
                found[rows] = batch.numpy()
                advance(len(rows))
        return classified(found, self.labels)


def load(folder: Path, settings: dict[str, Any]) -> Encoder:
    network = _network(settings)
    network.load_state_dict(load_file(folder / _WEIGHTS))
    return Encoder(network, _own_vectors(settings), settings["labels"], settings["language"])


def train(
    pairs: pl.DataFrame, dev: pl.DataFrame, training: Training, folder: Path
) -> dict[str, Any]:
    pairs, dev = _train_and_dev(pairs, dev)
    both = pl.concat([pairs, dev])
    labels = in_label_order(pairs["label"])
    if training.start:
        settings = _continued(training.start, training, labels)
        vectors = _own_vectors(settings)
    else:
        settings, vectors = _new(training, labels), Vectors.at(training.vectors)
    encoded = Encoded.of(both, vectors, settings["language"])
    settings |= {
        "vectors": vectors.source,
        "vectors_sha256": vectors.sha256,
        "width": encoded.table.shape[1],
    }
    positions = {label: i for i, label in enumerate(settings["labels"])}
    task = Task(
        title=f"Training {training.kind}",
        pairs=encoded,
        targets=both["label"].replace_strict(positions, default=-1).cast(pl.Int64).to_numpy(),
        train=np.arange(len(pairs)),
        dev=np.arange(len(pairs), len(both)),
        seed=training.seed,
        epochs=training.epochs or DEFAULT_EPOCHS,
    )
    with torch.random.fork_rng():
        torch.manual_seed(training.seed)
        network = _network(settings)
        if training.start:
            network.load_state_dict(load_file(training.start / _WEIGHTS))
        checkpoint = _checkpoint(training.checkpoints, network, task)
        reached = fit(network, task, checkpoint)
    (folder / _WEIGHTS).write_bytes(_weights(network))
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
    return settings | {
        "seed": training.seed,
        "train_pairs": len(pairs),
        "dev_pairs": len(dev),
        "dev_accuracy": reached.history,
        "best_epoch": reached.best_epoch,
    }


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
    }


def _continued(start: Path, training: Training, labels: list[str]) -> dict[str, Any]:
    kind, settings = saved.read_record(start)
    if kind != training.kind:
        raise CorpusStatsError(f"{start} is a model of kind {kind}, not {training.kind}.")
    if training.size:
        raise CorpusStatsError("A model keeps its size under --start. Leave --size out.")
    if new := [label for label in labels if label not in settings["labels"]]:
        raise CorpusStatsError(
            f"{start} predicts {listing(settings['labels'])}, and cannot learn {listing(new)}."
        )
    return settings | {"vectors": training.vectors or settings["vectors"]}


def _own_vectors(settings: dict[str, Any]) -> Vectors:
    vectors = Vectors.at(settings["vectors"])
    if vectors.sha256 != settings["vectors_sha256"]:
        raise CorpusStatsError(
            f"The vectors in {vectors.source} are not those that the model was trained with. "
            "Give the same ones with --vectors."
        )
    return vectors


def _network(settings: dict[str, Any]) -> Network:
    shape = settings["width"], settings["units"], settings["hidden"], len(settings["labels"])
    return Network(*shape).to(device())


def _weights(network: Network) -> bytes:
    # Cloned because an LSTM's weights share one buffer on a GPU, which safetensors refuses.
    return save({name: weight.cpu().clone() for name, weight in network.state_dict().items()})


def _checkpoint(folder: Path | None, network: Network, task: Task) -> Path | None:
    """A file named by everything that decides the result, so that no other run resumes it."""
    if folder is None:
        return None
    digest = hashlib.sha256(_weights(network))
    for part in (task.pairs.table.cpu().numpy(), task.pairs.ids, task.pairs.lengths, task.targets):
        digest.update(part.tobytes())
    key = content_key(digest.hexdigest(), len(task.train), task.seed, task.epochs)
    return folder / f"{key}.safetensors"
