"""From each model's predictions to the counts behind its confusions, with and without each cue."""

from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.analyses.reliance.contrasts import reliance_tests
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.labelled import LabelledSplit, Rows, labelled_splits
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import write

CONTROL = "hypothesis_only"


def _counts(split: LabelledSplit, rows: Rows, said: np.ndarray, names: list[str]) -> pl.DataFrame:
    """subset, cue, gold, predicted and n. The rows with no cue count all pairs."""
    # An answer of -1 is none, and falls into a cell that is dropped.
    cell, found = rows.label * (len(names) + 1) + said + 1, []
    for subset, kept in split.in_subsets():
        for cue, fired in ((None, slice(None)), *zip(rows.cues, rows.fired[:, kept], strict=True)):
            cells, sizes = np.unique(cell[kept][fired], return_counts=True)
            gold, answer = np.divmod(cells, len(names) + 1)
            counted = zip(gold.tolist(), answer.tolist(), sizes.tolist(), strict=True)
            found += [(subset, cue, names[g], names[a - 1], n) for g, a, n in counted if a]
    texts = dict.fromkeys(("subset", "cue", "gold", "predicted"), pl.String)
    return pl.DataFrame(found, {**texts, "n": pl.Int64}, orient="row")


@stage(version=5)
def count_predictions(
    out: Path, predictions: list[File], split: LabelledSplit, tested: bool
) -> None:
    """One model's counts and, if it is `tested`, its reliance tests."""
    rows = split.load()
    said, names = split.answers(predictions, rows)
    write(_counts(split, rows, said, names), out, "model_counts")
    if tested:
        rows, said = rows.only(said >= 0), said[said >= 0]
        write(reliance_tests(rows, said, split.labels, names), out, "reliance_tests")


def add(audit: AuditBuilder) -> None:
    tables = audit.tables
    # Of our baselines only the control is tested, where a user's model needs one. But a stored
    # result keeps whatever tests it has.
    tested = {(e.split, e.model) for e in tables.entries if e.table == "reliance_tests"}
    for model in (model for model in audit.models if model.origin != "baseline"):
        tested |= {(model.split, model.name), (model.split, CONTROL)}
    tables.drop("model_counts", "reliance_tests")
    splits = labelled_splits(audit, audit.models_by_split())
    jobs = {
        (model.split, model.name): count_predictions(
            tables.files("predictions", model.split, model.name),
            splits[model.split],
            (model.split, model.name) in tested,
        )
        for model in audit.models_in_order()
    }
    audit.store_by_model("Counting the models' labels", jobs)
