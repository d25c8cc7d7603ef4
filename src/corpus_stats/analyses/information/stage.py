"""How many bits of the label each source holds: for each pair, and for each split."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.schema import FOLDS
from corpus_stats.stages import features
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.examples import grouped_labels
from corpus_stats.stages.features import Features, Input, sampled
from corpus_stats.stages.fitting import Fitted, fitted
from corpus_stats.stats import groups, information
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write

SOURCES = ("hypothesis", "premise", "overlap", "cues", "pair")
#: One temperature needs no more held-out pairs than this.
_ENOUGH_TO_CALIBRATE = 30_000
_LABELLED = pl.col("label") >= 0


@stage(version=2)
def calibrate(out: Path, training: Features, models: Fitted, n_labels: int) -> Facts:
    most = min(_ENOUGH_TO_CALIBRATE, information.MOST_SCORES // n_labels)
    keep = _LABELLED & sampled(math.ceil(sum(n for _, _, n in training.cells) / most))
    held_out = [
        (information.log_probabilities_of(model, matrix), rows["label"].to_numpy())
        for rows, model, matrix in models.blocks(training, keep)
    ]
    return {"inverse_temperature": information.best_inverse_temperature(held_out)}


@stage(version=2)
def inform_pairs(
    out: Path,
    shard: Features,
    models: dict[str, tuple[Fitted, float]],
    labels: list[str],
    shares: list[float],
) -> None:
    """One shard's pointwise information, and what the model of the whole pair makes of it.

    It counts from `shares`, the split's own of each label, and so cannot exceed their entropy.
    """
    pairs = shard.table(_LABELLED)["pair"]
    bits = {source: np.zeros(len(pairs)) for source in SOURCES}
    likeliest, given = np.zeros(len(pairs), int), np.zeros(len(pairs))
    prior = np.log(np.clip(shares, 1e-12, 1))
    for source, (own, inverse_temperature) in models.items():
        for rows, model, matrix in own.blocks(shard, _LABELLED):
            found, label = information.log_probabilities_of(model, matrix), rows["label"].to_numpy()
            found = replace(found, prior=np.broadcast_to(prior, found.prior.shape))
            at = np.searchsorted(pairs.to_numpy(), rows["pair"].to_numpy())
            bits[source][at] = found.bits(label, inverse_temperature)
            if source == "pair":
                likeliest[at] = found.calibrated(inverse_temperature).argmax(axis=1)
                given[at] = np.exp(prior)[label] * 2 ** bits[source][at]
    columns = {f"from_{source}": column for source, column in bits.items()}
    suggested = pl.Series(labels).gather(likeliest)
    frame = pl.DataFrame({"pair": pairs, **columns, "suggested": suggested, "p_label": given})
    write(frame, out, "information")


@stage(version=2)
def sum_information(
    out: Path,
    pairs: list[File],
    group_files: list[File],
    ranking: File,
    labels: list[str],
    sources: Sequence[str] = SOURCES,
) -> None:
    rows = grouped_labels(group_files, ranking, labels)
    entropy, found = information.entropy(rows["label"].to_numpy()), []
    for source in sources:
        bits = read(pairs).select(f"from_{source}").collect().to_series().to_numpy()
        mean = groups.mean(bits, rows["group"].to_numpy())
        low, high = mean.interval()
        found.append((source, mean.value, low, high and min(high, entropy), entropy))
    numbers = dict.fromkeys(("bits", "bits_low", "bits_high", "label_entropy"), pl.Float64)
    write(pl.DataFrame(found, {"source": pl.String, **numbers}, orient="row"), out, "bits")


def inputs_of(audit: AuditBuilder) -> dict[str, Input]:
    """What each source's model reads. Discovered cues are left out: they are words of a side."""
    return {**{source: source for source in audit.kind.sources}, "cues": features.named_cues(audit)}


def add(audit: AuditBuilder) -> None:
    if not (training := audit.training):
        return
    prepared, tables, labels = features.prepared(audit), audit.tables, audit.labels
    if not prepared[training].can_be_fitted:
        return
    inputs: dict[str, Sequence[Input]] = {
        source: [what] * (FOLDS + 1) for source, what in inputs_of(audit).items()
    }
    models = fitted(audit, prepared[training], inputs, apart=True)
    jobs = (calibrate(prepared[training], own[training], len(labels)) for own in models.values())
    calibrations = dict(zip(models, audit.run("Calibrating", jobs), strict=True))
    for split, own in prepared.items():
        _, label, n = np.array(own.cells).T
        shares = (np.bincount(label, n, len(labels)) / n.sum()).round(12).tolist()
        here = {
            name: (models[name][split], calibrations[name].facts["inverse_temperature"])
            for name in models
        }
        jobs = (inform_pairs(Features([shard]), here, labels, shares) for shard in own.shards)
        audit.store(f"Measuring the information in {split}", split, jobs)
        pairs, group_files = (tables.files(table, split) for table in ("information", "groups"))
        # Without a premise, the model of the whole pair serves only to review it.
        shown = [source for source in models if source != "pair" or audit.kind.sides.premise]
        job = sum_information(pairs, group_files, tables.file("ranking", split), labels, shown)
        audit.store(f"Adding up the information in {split}", split, [job])
