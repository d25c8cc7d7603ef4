"""How likely each joined model finds each pair's label, once its probabilities are calibrated."""

import math
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.kinds import Kind
from corpus_stats.messages import log
from corpus_stats.schema import named_for_training
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stats import information
from corpus_stats.workspace.cache import Facts, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write

#: No corpus's labels are so clean that a model which never saw them agrees with more than this.
_TOO_GOOD = 0.99
_PASSED_OVER = (
    "It does not rank the labels to review, since it {}. If it never saw them, join it with "
    "--held-out."
)
#: Files round small probabilities to 0, and no model is that sure.
_LEAST = 1e-9
_ENOUGH_TO_CALIBRATE = 30_000
_WHOLE_ITEMS = "(FROM internal.item_texts WHERE $here)"


@stage(version=2)
def judge_labels(out: Path, predictions: list[File], ranking: File, labels: list[str]) -> Facts:
    """Nothing is written for a model that lacks a probability for some label."""
    given = read(predictions).drop_nulls("probabilities")
    named = given.select("probability_labels").head(1).collect().to_series().explode().to_list()
    position = pl.col("label").cast(pl.Enum(labels)).to_physical().cast(pl.Int64)
    rows = given.join(read(ranking).select("pair", position), on="pair").sort("pair")
    if not set(labels) <= set(named) or len(labels) < 2:
        return {}
    if (found := rows.select("pair", "label", "probabilities").collect()).is_empty():
        return {}
    p = found["probabilities"].list.to_array(len(named)).to_numpy()
    p, label = np.nan_to_num(p[:, [named.index(x) for x in labels]]), found["label"].to_numpy()
    counts = np.bincount(label, minlength=len(labels)).clip(0.5)
    prior = np.broadcast_to(np.log(counts / counts.sum()), p.shape)
    model = information.LogProbabilities(prior, np.log(p.clip(_LEAST)) - prior)
    some = np.random.default_rng(0).permutation(len(label))[:_ENOUGH_TO_CALIBRATE]
    sample = information.LogProbabilities(prior[some], model.log_ratio[some])
    calibrated = model.calibrated(information.best_inverse_temperature([(sample, label[some])]))
    own = calibrated[np.arange(len(label)), label]
    judged = found.select(
        "pair",
        suggested=pl.Series(labels).gather(calibrated.argmax(axis=1)),
        p_label=np.exp(own),
        loss=-math.fsum(own) / len(own),
    )
    write(judged, out, "judgements")
    return {"agreement": float((p.argmax(axis=1) == label).mean())}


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
    """A model that has learned a wrong label finds it likely, and so would hide it."""
    tables = audit.tables
    tables.drop("judgements")
    for split in audit.labelled:
        own = [m for m in audit.models_by_split().get(split, ()) if m.origin != "baseline"]
        ranking = tables.file("ranking", split)
        jobs = (
            judge_labels(tables.files("predictions", split, m.name), ranking, audit.labels)
            for m in own
        )
        for model, output in zip(
            own, audit.run(f"Judging the labels of {split}", jobs), strict=True
        ):
            if not output.files:
                continue
            if model.settings.get("held_out") or not (
                why := _unfit(split, output.facts["agreement"])
            ):
                tables.add_outputs(split, [output], model.name)
            elif (note := _PASSED_OVER.format(why)) not in model.notes:
                log.info("%s: %s", model.name, note)
                noted = model.model_copy(update={"notes": [*model.notes, note]})
                audit.models = [noted if other is model else other for other in audit.models]


def _unfit(split: str, agreement: float) -> str | None:
    if named_for_training(split):
        return f"may have been fitted on {split}"
    if agreement > _TOO_GOOD:
        return f"agrees with {agreement:.1%} of them, as a model that was fitted on them would"
    return None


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
