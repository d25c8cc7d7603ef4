"""What the joined models make of each label: by their votes, or by calibrated probabilities."""

import math
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.analyses.review.voting import FEWEST_VOICES, cast_votes, count_votes
from corpus_stats.kinds import Kind, Trait
from corpus_stats.messages import log
from corpus_stats.schema import named_for_training
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stats import information
from corpus_stats.workspace.cache import Facts, Output, stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.manifest import ModelInfo
from corpus_stats.workspace.tables import read, write

#: No corpus's labels are so clean that a model which never saw them agrees with more than this.
_TOO_GOOD = 0.99
_PASSED_OVER = (
    "It does not rank the labels to review, since it {}. If it never saw them, join it with "
    "--held-out."
)
#: Files round small probabilities to 0, and no model is that sure.
_LEAST = 1e-9
MODELS_NEEDED = (
    "Finding doubtful keys takes the answers of models that do better than chance, at best three "
    "or more."
)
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


def add(audit: AuditBuilder) -> None:
    audit.tables.drop("judgements", "model_votes")
    for split, models in audit.models_by_split().items():
        if split in audit.labelled:
            own = [model for model in models if model.origin != "baseline"]
            _add_votes(audit, split, own)
            if Trait.CLASSES in audit.kind.traits:
                _add_judgements(audit, split, own)


def _add_votes(audit: AuditBuilder, split: str, models: list[ModelInfo]) -> None:
    tables, one_pair = audit.tables, audit.kind.one_pair
    # Our own model of a pair beats the votes of one or two. Of an item, it knows nothing.
    fewest = FEWEST_VOICES if Trait.CLASSES in audit.kind.traits else 1
    if len({model.family or model.name for model in models}) < fewest:
        return
    examples = tables.files("examples", split)
    jobs = (
        cast_votes(
            tables.files("answers", split, model.name),
            tables.files("predictions", split, model.name),
            examples,
            one_pair,
        )
        for model in models
    )
    voters = _fit_to_judge(audit, models, audit.run(f"Gathering the votes on {split}", jobs))
    voices = [model.family or model.name for model, _ in voters]
    if len(set(voices)) >= fewest:
        job = count_votes([output["votes"] for _, output in voters], voices, examples, one_pair)
        audit.store(f"Counting the votes on {split}", split, [job])


def _add_judgements(audit: AuditBuilder, split: str, models: list[ModelInfo]) -> None:
    tables, ranking = audit.tables, audit.tables.file("ranking", split)
    jobs = (
        judge_labels(tables.files("predictions", split, model.name), ranking, audit.labels)
        for model in models
    )
    judged = audit.run(f"Judging the labels of {split}", jobs)
    for model, output in _fit_to_judge(audit, models, judged):
        tables.add_outputs(split, [output], model.name)


def _fit_to_judge(
    audit: AuditBuilder, models: list[ModelInfo], outputs: list[Output]
) -> list[tuple[ModelInfo, Output]]:
    """A model that has learned a wrong label finds it likely, and so would hide it."""
    fit = []
    for model, output in zip(models, outputs, strict=True):
        if not output.files:
            continue
        why = _unfit(model.split, output.facts["agreement"])
        if not why or model.settings.get("held_out"):
            fit.append((model, output))
            continue
        at = [(m.name, m.split) for m in audit.models].index((model.name, model.split))
        notes, note = audit.models[at].notes, _PASSED_OVER.format(why)
        if note not in notes:
            log.info("%s: %s", model.name, note)
            audit.models[at] = audit.models[at].model_copy(update={"notes": [*notes, note]})
    return fit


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
        SELECT pair, example, label, suggested, score, judged_by, votes, model_votes
        FROM rows_to_review WHERE $here ORDER BY score DESC, pair LIMIT {most}"""
    texts = """(FROM pairs WHERE $here)""" if kind.one_pair else _WHOLE_ITEMS
    return f"""
    SELECT {columns}
    FROM ({top}
    )
    JOIN (SELECT pair, pair_id, premise, hypothesis FROM {texts}) USING (pair)
    ORDER BY score DESC, pair"""
