"""Linear models of the training split: one without each fold, and one of the whole.

A pair of the training split is scored by the model that saw nothing of its fold. Other splits are
scored by the model of the whole, as any model would be, or else kept apart from their groups.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from corpus_stats.schema import FOLDS
from corpus_stats.stages import embed
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.matrices import Features, Input, Rows
from corpus_stats.stats import linear
from corpus_stats.stats.information import in_blocks
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Budget:
    """A larger training split is thinned evenly to `pairs`, which bounds time and memory."""

    pairs: int = 600_000
    #: A feature must be on this many pairs, and fitting visits about `steps` of them.
    least: int = 1
    steps: int = 500_000
    #: Whether to count features, by naive Bayes, in place of fitting them.
    bayes: bool = False


BUDGETS = {"premise": Budget(30_000, 2, 40_000), "pair": Budget(100_000, 2, 300_000)}
#: A second model of the whole pair, which errs otherwise than the first.
COUNTED = "counted pair"
# A few dozen columns need far fewer rows than words do.
BUDGETS |= dict.fromkeys(("overlap", "cues", "paper_cues", "all_cues"), Budget(150_000))
BUDGETS[COUNTED] = Budget(50_000, bayes=True)
BUDGETS |= {embed.EMBEDDED + source: Budget(40_000) for source in embed.SOURCES}
#: Long hypotheses are thinned further, to this many n-grams in all.
_MOST_NGRAMS = 20_000_000
_OF_NGRAMS = ("hypothesis", "pair", "blind")


@dataclass(frozen=True)
class Fitted:
    """What each model reads, and its weights: for each fold, and then any of the whole."""

    inputs: list[Input]
    models: list[File]
    #: The training split's groups, whose rows go to their fold's model even in another split.
    seen: list[File] = field(default_factory=list)

    def model_of(self, rows: Rows) -> np.ndarray:
        """Which of its models scores each row. That is the same for all that were fitted alike."""
        if len(self.models) <= FOLDS:
            return rows.fold if self.models[1:] else np.zeros(len(rows.fold))
        own = pl.col("group_id").is_in(pl.Series(rows.group_id).implode())
        seen = read(self.seen).select("group_id").filter(own).collect()["group_id"].to_numpy()
        return np.where(np.isin(rows.group_id, seen), rows.fold, FOLDS)

    def blocks(
        self, features: Features, rows: Rows, model_of: np.ndarray
    ) -> Iterator[tuple[np.ndarray, linear.Linear, "np.ndarray | csr_array"]]:
        """Places among the rows, a block at a time, with their model and what it reads."""
        for number, (what, file) in enumerate(zip(self.inputs, self.models, strict=True)):
            if len(own := np.flatnonzero(model_of == number)):
                model = linear.Linear.load(file.path)
                for block in in_blocks(own, len(model.shares)):
                    yield block, model, features.matrix(what, rows.pair[block], summed=False)


@stage(version=6)
def fit_baselines(
    out: Path, features: Features, what: Input, n_labels: int, without_fold: int, budget: Budget
) -> None:
    """Fit on the labelled pairs outside one fold (-1 for none)."""
    n, size = sum(n for _, _, n in features.cells), sum(s.facts["size"] for s in features.shards)
    thinned = math.ceil(max(n / budget.pairs, size / _MOST_NGRAMS * (what in _OF_NGRAMS)))
    for every in (thinned, 1):
        rows = features.rows(every=every)
        pairs, labels = (own[rows.fold != without_fold] for own in (rows.pair, rows.label))
        # A very rare label may vanish from a sample, and a model needs two.
        if (labels != labels[:1]).any():
            break
    matrix = features.matrix(what, pairs)
    model = linear.fit(
        matrix, labels, n_labels, least=budget.least, steps=budget.steps, bayes=budget.bayes
    )
    model.save(out / "weights.bin")


def fitted(
    audit: AuditBuilder,
    features: Features,
    models: Mapping[str, Sequence[Input]],
    apart: bool = False,
) -> dict[str, dict[str, Fitted]]:
    """By name and then by split. A model has an input for each fold, and one for the whole.

    With `apart`, no row of any split is scored by a model that saw its group.
    """
    folds = [*range(FOLDS), *[-1] * (len(audit.labelled) > 1)]
    jobs = (
        fit_baselines(features, inputs[fold], len(audit.labels), fold, BUDGETS.get(name, Budget()))
        for name, inputs in models.items()
        for fold in folds
    )
    weights = iter(output["weights"] for output in audit.run("Fitting linear models", jobs))
    found = {}
    for name, inputs in models.items():
        files = [next(weights) for _ in folds]
        by_fold, whole = (
            Fitted([*inputs[:FOLDS]], files[:FOLDS]),
            Fitted([inputs[-1]], files[FOLDS:]),
        )
        if apart:
            whole = Fitted([*inputs], files, audit.tables.files("groups", str(audit.training)))
        found[name] = {s: by_fold if s == audit.training else whole for s in audit.labelled}
    return found
