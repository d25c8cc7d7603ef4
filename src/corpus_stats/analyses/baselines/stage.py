"""Held-out predictions of the baselines.

The training split is predicted fold by fold, each by models that saw nothing of it, not even in
discovery. Every other split is predicted by models fitted on the whole training split.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.cues.catalogue import PAPER
from corpus_stats.schema import FOLDS, MANY_LABELS, PROBABILITY_PREFIX
from corpus_stats.stages import features
from corpus_stats.stages.answers import stored_form
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.fitting import Fitted, fitted
from corpus_stats.stages.matrices import FEWEST_TRAINING_PAIRS, Features, Input
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.manifest import ModelInfo
from corpus_stats.workspace.tables import write


def _answers(pairs: np.ndarray, p: np.ndarray, labels: list[str]) -> pl.DataFrame:
    """With many labels, only the likeliest one's probability is kept."""
    frame = pl.DataFrame({"pair": pairs, "predicted": pl.Series(labels).gather(p.argmax(axis=1))})
    frame = frame.with_columns(predicted_score=None)
    if len(labels) > MANY_LABELS:
        return stored_form(frame).with_columns(confidence=p.max(axis=1))
    columns = {PROBABILITY_PREFIX + label: p[:, i] for i, label in enumerate(labels)}
    return stored_form(frame.hstack(pl.DataFrame(columns)))


@stage(version=2)
def predict_baselines(
    out: Path, shard: Features, models: dict[str, Fitted], labels: list[str], majority: str
) -> None:
    """One shard's predictions."""
    rows = shard.rows(labelled=False)
    constant = pl.select(pair=rows.pair, predicted=pl.lit(majority), predicted_score=None)
    write(stored_form(constant), out, "majority")
    for name, own in models.items():
        parts = (
            _answers(rows.pair[at], np.exp(model.log_probabilities(matrix)), labels)
            for at, model, matrix in own.blocks(shard, rows, own.model_of(rows))
        )
        write(pl.concat(parts).sort("pair"), out, name)


def add(audit: AuditBuilder) -> None:
    if not (training := audit.training):
        return
    prepared = features.prepared(audit)
    if not prepared[training].can_be_fitted:
        audit.note(
            f"No baselines were fitted: they need {FEWEST_TRAINING_PAIRS} labelled "
            f"{audit.kind.row}s, with two labels among several groups."
        )
        return
    named = features.named_cues(audit)
    inputs: dict[str, Sequence[Input]] = {
        "hypothesis_only": ["hypothesis"] * (FOLDS + 1),
        "paper_cues": [[cue.name for cue in PAPER if cue.name in named]] * (FOLDS + 1),
        "all_cues": [named + [cue.name for cue in cues] for cues in audit.cues_without_fold],
        "blind_guesser": ["blind"] * (FOLDS + 1),
    }
    inputs = {name: own for name, own in inputs.items() if name in audit.kind.baselines}
    models = fitted(audit, prepared[training], inputs)
    # Of the whole split: a label that leads outside a fold tends to trail inside it, which would
    # put this baseline below every base rate, and flatter the others.
    _, label, n = np.array(prepared[training].cells).T
    majority = audit.labels[np.bincount(label, n).argmax()]
    grouped = f"{FOLDS} folds grouped by {audit.settings.group_column or audit.kind.grouped_by}"
    jobs = {}
    for split, own in prepared.items():
        here = {name: by_split[split] for name, by_split in models.items()}
        jobs[split] = [predict_baselines(one, here, audit.labels, majority) for one in own.apart()]
    for split, outputs in audit.run_all("Predicting with the baselines", jobs).items():
        how = grouped if split == training else f"fitted on {training}"
        for name in audit.kind.baselines:
            audit.tables.add("predictions", split, (output[name] for output in outputs), name)
            said = f"the commonest label of {training}" if name == "majority" else how
            audit.add_model(ModelInfo(name=name, split=split, origin="baseline", how=said))
