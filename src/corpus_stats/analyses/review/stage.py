"""How likely each joined model finds each pair's label, once its probabilities are calibrated."""

import math
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.corpora.splits import split_named
from corpus_stats.schema import TRAIN
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stats import information
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write

#: What `judged_by` calls our own model of the whole pair.
LINEAR = "linear (held out)"
#: Files round small probabilities to 0, and no model is that sure.
_LEAST = 1e-9
_ENOUGH_TO_CALIBRATE = 30_000


@stage(version=1)
def judge_labels(out: Path, predictions: list[File], ranking: File, labels: list[str]) -> None:
    """Nothing is written for a model that lacks a probability for some label."""
    given = read(predictions).drop_nulls("probabilities")
    named = given.select("probability_labels").head(1).collect().to_series().explode().to_list()
    position = pl.col("label").cast(pl.Enum(labels)).to_physical().cast(pl.Int64)
    rows = given.join(read(ranking).select("pair", position), on="pair").sort("pair")
    if not set(labels) <= set(named) or len(labels) < 2:
        return
    if (found := rows.select("pair", "label", "probabilities").collect()).is_empty():
        return
    p = found["probabilities"].list.to_array(len(named)).to_numpy()
    p, label = np.nan_to_num(p[:, [named.index(x) for x in labels]]), found["label"].to_numpy()
    counts = np.bincount(label, minlength=len(labels)).clip(0.5)
    prior = np.broadcast_to(np.log(counts / counts.sum()), p.shape)
    beliefs = information.Beliefs(prior, np.log(p.clip(_LEAST)) - prior)
    some = np.random.default_rng(0).permutation(len(label))[:_ENOUGH_TO_CALIBRATE]
    sample = information.Beliefs(prior[some], beliefs.departure[some])
    calibrated = beliefs.calibrated(information.best_trust([(sample, label[some])]))
    own = calibrated[np.arange(len(label)), label]
    judged = found.select(
        "pair",
        suggested=pl.Series(labels).gather(calibrated.argmax(axis=1)),
        p_label=np.exp(own),
        loss=-math.fsum(own) / len(own),
    )
    write(judged, out, "judgements")


def add(audit: AuditBuilder) -> None:
    tables = audit.tables
    tables.drop("judgements")
    for split in audit.labelled:
        own = [m.name for m in audit.models if m.split == split and m.origin != "baseline"]
        ranking = tables.file("ranking", split)
        jobs = (
            judge_labels(tables.files("predictions", split, name), ranking, audit.labels)
            for name in sorted(own)
        )
        outputs = audit.run(f"Judging the labels of {split}", jobs)
        for name, output in zip(sorted(own), outputs, strict=True):
            tables.add_outputs(split, [output], name)


def caution(split: str, judges: list[str]) -> str | None:
    """The warning that goes with the rows to review of a split, as ranked by these judges."""
    joined = [judge for judge in judges if judge != LINEAR]
    if not joined or (split_named(split) or "").partition("_")[0] != TRAIN:
        return None
    return (
        f"The rows of {split} are ranked by {', '.join(joined)}, which may have been fitted on "
        "them. A model that has learned a wrong label finds it likely, so such rows rank too low. "
        "Join out-of-fold predictions instead."
    )
