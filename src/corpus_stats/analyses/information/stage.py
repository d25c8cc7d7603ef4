"""How many bits of the label each source holds: for each pair, and for each split."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.schema import FOLDS, MANY_LABELS
from corpus_stats.stages import embed, features
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.examples import grouped_labels
from corpus_stats.stages.fitting import COUNTED, Fitted, fitted
from corpus_stats.stages.matrices import Features, Input, Rows
from corpus_stats.stats import groups, information
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write

SOURCES = ("hypothesis", "premise", "overlap", "cues", "pair")
#: One temperature needs no more held-out pairs than this.
_ENOUGH_TO_CALIBRATE = 30_000
#: The pool of every source's models, which ranks the labels to review.
_REVIEW = "review"


def _held_out(
    models: Sequence[Fitted], features: Features, rows: Rows, n_labels: int
) -> list[information.LogProbabilities]:
    """What each model makes of these rows."""
    found, model_of = [], models[0].model_of(rows)
    for own in models:
        prior, log_ratio = np.zeros((2, len(model_of), n_labels))
        for at, model, matrix in own.blocks(features, rows, model_of):
            scored = information.log_probabilities_of(model, matrix)
            prior[at], log_ratio[at] = scored.prior, scored.log_ratio
        found.append(information.LogProbabilities(prior, log_ratio))
    return found


@stage(version=4)
def calibrate(out: Path, training: Features, models: list[Fitted], n_labels: int) -> Facts:
    most = min(_ENOUGH_TO_CALIBRATE, information.MOST_SCORES // n_labels)
    rows = training.rows(every=math.ceil(sum(n for _, _, n in training.cells) / most))
    members = _held_out(models, training, rows, n_labels)
    return {"weights": information.best_weights(members, rows.label)}


@stage(version=3)
def inform_pairs(
    out: Path,
    shard: Features,
    models: dict[str, Fitted],
    pools: dict[str, dict[str, float]],
    labels: list[str],
    shares: list[float],
) -> None:
    """One shard's pointwise information, and what all the models together make of each label.

    It counts from `shares`, the split's own of each label, and so cannot exceed their entropy.
    """
    rows, prior = shard.rows(), np.log(np.clip(shares, 1e-12, 1))
    pairs, label = rows.pair, rows.label
    bits = {source: np.zeros(len(pairs)) for source in (*SOURCES, _REVIEW)}
    likeliest = np.zeros(len(pairs), int)
    for at in information.in_blocks(np.arange(len(pairs)), len(labels)):
        scored = _held_out([*models.values()], shard, rows.only(at), len(labels))
        found = dict(zip(models, scored, strict=True))
        for name, weights in pools.items():
            pool = information.pooled([found[member] for member in weights], [*weights.values()])
            pool = replace(pool, prior=np.broadcast_to(prior, pool.prior.shape))
            bits[name][at] = pool.bits(label[at], float(any(weights.values())))
            if name == _REVIEW:
                likeliest[at] = pool.calibrated(1).argmax(axis=1)
    frame = pl.DataFrame({"pair": pairs} | {f"from_{source}": bits[source] for source in SOURCES})
    frame = frame.with_columns(
        suggested=pl.Series(labels).gather(likeliest),
        p_label=np.exp(prior)[label] * 2 ** bits[_REVIEW],
    )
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
    inputs = inputs_of(audit)
    members = {source: [source] for source in inputs}
    if len(labels) <= MANY_LABELS:  # With more, every model is naive Bayes already.
        inputs[COUNTED] = "pair"
    if audit.settings.encoder:
        vectors = embed.embedded(audit, audit.settings.encoder)
        prepared = {split: replace(own, vectors=vectors[split]) for split, own in prepared.items()}
        for source in (source for source in embed.SOURCES if source in members):
            members[source].append(name := embed.EMBEDDED + source)
            inputs[name] = name
    by_fold = {name: [what] * (FOLDS + 1) for name, what in inputs.items()}
    models = fitted(audit, prepared[training], by_fold, apart=True)
    pooled = members | {_REVIEW: list(inputs)}
    jobs = (
        calibrate(prepared[training], [models[name][training] for name in own], len(labels))
        for own in pooled.values()
    )
    pools = {
        name: dict(zip(own, done.facts["weights"], strict=True))
        for (name, own), done in zip(pooled.items(), audit.run("Calibrating", jobs), strict=True)
    }
    informing, summing = {}, {}
    for split, own in prepared.items():
        _, label, n = np.array(own.cells).T
        shares = (np.bincount(label, n, len(labels)) / n.sum()).round(12).tolist()
        here = {name: by_split[split] for name, by_split in models.items()}
        informing[split] = [inform_pairs(one, here, pools, labels, shares) for one in own.apart()]
    audit.store_all("Measuring the information", informing)
    # Without a premise, the model of the whole pair serves only to review it.
    shown = [source for source in members if source != "pair" or audit.kind.sides.premise]
    for split in prepared:
        pairs, grouped = (tables.files(table, split) for table in ("information", "groups"))
        ranking = tables.file("ranking", split)
        summing[split] = [sum_information(pairs, grouped, ranking, labels, shown)]
    audit.store_all("Adding up the information", summing)
