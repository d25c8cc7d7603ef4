"""How likely each joined model finds each pair's label, once its probabilities are calibrated."""

import math
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.corpora.splits import split_named
from corpus_stats.kinds import Kind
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
_WHOLE_ITEMS = "(FROM internal.item_texts WHERE $here)"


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


@stage(version=1)
def judge_own(out: Path, kind: Kind, information: File, examples: list[File]) -> None:
    """What our own model of the whole pair makes of each example of one shard."""
    pairs = read(information).select("pair", "suggested", "p_label").collect()
    span = pl.col("pair").is_between(pairs["pair"].min(), pairs["pair"].max())
    write(kind.judged(pairs, read(examples).filter(span).collect()), out, "own_judgements")


def add_own(audit: AuditBuilder) -> None:
    for split in audit.labelled:
        examples, shards = (audit.tables.files(name, split) for name in ("examples", "information"))
        jobs = (judge_own(audit.kind, shard, examples) for shard in shards)
        audit.store(f"Judging the labels of {split}", split, jobs)


def add(audit: AuditBuilder) -> None:
    tables = audit.tables
    tables.drop("judgements")
    for split in audit.labelled:
        own = [m.name for m in audit.models if m.split == split and m.origin != "baseline"]
        ranking = tables.file("ranking", split)
        jobs = {
            name: judge_labels(tables.files("predictions", split, name), ranking, audit.labels)
            for name in sorted(own)
        }
        audit.store_by_model(f"Judging the labels of {split}", split, jobs)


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


def least_likely(kind: Kind, columns: str, most: int) -> str:
    """A query for the examples at the top of `rows_to_review`, with `pair_id` and their texts."""
    # Not by `rank`, which would sort the whole split.
    top = f"""
        SELECT pair, example, label, suggested, score, judged_by, votes
        FROM rows_to_review WHERE $here ORDER BY score DESC, pair LIMIT {most}"""
    texts = """(FROM pairs WHERE $here)""" if kind.one_pair else _WHOLE_ITEMS
    return f"""
    SELECT {columns}
    FROM ({top}
    )
    JOIN (SELECT pair, pair_id, premise, hypothesis FROM {texts}) USING (pair)
    ORDER BY score DESC, pair"""
