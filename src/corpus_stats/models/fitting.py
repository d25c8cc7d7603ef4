"""The training loop: early stopping on dev, and checkpoints from which it resumes exactly."""

import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor
from torch.optim import Optimizer

from corpus_stats.messages import log, progress
from corpus_stats.models.network import Encoded, Network, Rows
from corpus_stats.models.recipes import Recipe
from corpus_stats.workspace.files import replacing

BATCH = 64
_LONGEST_GRADIENT = 5.0
SECONDS_BETWEEN_CHECKPOINTS = 60.0


@dataclass(frozen=True)
class Task:
    """`targets` has a label's position for each pair, or -1 for one that the network lacks."""

    title: str
    pairs: Encoded
    targets: Rows
    train: Rows
    dev: Rows
    seed: int
    epochs: int
    recipe: Recipe


@dataclass
class Position:
    """How far training has come."""

    #: Dev accuracy after each finished epoch.
    history: list[float] = field(default_factory=list)
    #: Batches done in the epoch under way.
    step: int = 0

    @property
    def best_epoch(self) -> int:
        return 1 + int(np.argmax(self.history)) if self.history else 0


def fit(
    network: Network, task: Task, checkpoint: Path | None, after_epoch: Callable[[int], None]
) -> Position:
    """Train in place, and leave the network with the weights of its best epoch on dev."""
    optimiser = task.recipe.optimiser(network.parameters())
    at, best = _restore(checkpoint, network, optimiser)
    if at.history or at.step:
        log.info("%s: resuming in epoch %d.", task.title, len(at.history) + 1)
    while (
        len(at.history) < task.epochs
        and (rate := task.recipe.rate(at.history, len(task.train)))
        and 1.0 not in at.history
    ):
        epoch, last_kept = len(at.history) + 1, time.monotonic()
        batches = _batches(task, epoch)[at.step :]
        optimiser.param_groups[0]["lr"] = rate
        network.train()
        with progress(f"{task.title}, epoch {epoch}", sum(map(len, batches))) as advance:
            for rows, seed in zip(batches, _seeds(task, epoch)[at.step :], strict=False):
                _step(network, optimiser, task, rows, int(seed))
                at.step += 1
                advance(len(rows))
                if time.monotonic() - last_kept >= SECONDS_BETWEEN_CHECKPOINTS:
                    _keep(checkpoint, network, optimiser, at, best)
                    last_kept = time.monotonic()
        at.history.append(accuracy(network, task.pairs, task.targets, task.dev))
        at.step = 0
        log.info("%s, epoch %d: %.1f%% on dev.", task.title, epoch, 100 * at.history[-1])
        if at.best_epoch == epoch:
            best = {name: weight.clone() for name, weight in network.state_dict().items()}
        after_epoch(epoch)
        _keep(checkpoint, network, optimiser, at, best)
    network.load_state_dict(best)
    return at


def _batches(task: Task, epoch: int) -> list[Rows]:
    random = np.random.default_rng([task.seed, epoch, 0])
    pools = _cut(random.permutation(task.train), BATCH * task.recipe.pool)
    batches = [batch for pool in pools for batch in _cut(task.pairs.by_length(pool), BATCH)]
    return [batches[i] for i in random.permutation(len(batches))]


def _cut(rows: Rows, size: int) -> list[Rows]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _seeds(task: Task, epoch: int) -> Rows:
    """One for each step's dropout, so that a resumed run needs no saved random state."""
    return np.random.default_rng([task.seed, epoch, 1]).integers(2**31, size=len(task.train))


def _step(network: Network, optimiser: Optimizer, task: Task, rows: Rows, seed: int) -> None:
    torch.manual_seed(seed)
    logits = network(task.pairs.batch(rows))
    targets = torch.from_numpy(task.targets[rows]).to(logits.device)
    optimiser.zero_grad()
    torch.autograd.backward(torch.nn.functional.cross_entropy(logits, targets))
    torch.nn.utils.clip_grad_norm_(network.parameters(), _LONGEST_GRADIENT)
    optimiser.step()


def accuracy(network: Network, pairs: Encoded, targets: Rows, rows: Rows) -> float:
    found = network.probabilities(pairs, rows)
    right = sum(int((p.argmax(dim=1).numpy() == targets[batch]).sum()) for batch, p in found)
    return right / len(rows)


def _keep(
    path: Path | None,
    network: Network,
    optimiser: Optimizer,
    at: Position,
    best: dict[str, Tensor],
) -> None:
    if path is None:
        return
    groups = {"now": network.state_dict(), "best": best, **optimiser.state_dict()["state"]}
    tensors = {
        f"{group}/{name}": tensor.detach().cpu().clone()
        for group, members in groups.items()
        for name, tensor in members.items()
    }
    with replacing(path) as draft:
        draft.write_bytes(save(tensors, {"position": json.dumps(asdict(at))}))


def _restore(
    path: Path | None, network: Network, optimiser: Optimizer
) -> tuple[Position, dict[str, Tensor]]:
    if path is None or not path.exists():
        return Position(), {}
    groups: dict[str, dict[str, Tensor]] = {"best": {}}
    try:
        with safe_open(path, "pt") as file:
            at = Position(**json.loads(file.metadata()["position"]))
            for key in file.keys():  # noqa: SIM118
                group, name = key.split("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
    except (SafetensorError, OSError, ValueError):
        log.warning("The checkpoint %s is damaged, so training starts again.", path.name)
        return Position(), {}
    network.load_state_dict(groups["now"])
    moments = {int(group): members for group, members in groups.items() if group.isdigit()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
    return at, groups["best"]
