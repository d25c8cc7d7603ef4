"""Each model's best and worst rank: on all the examples, and without the doubtful ones."""

from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.models.paired import accuracies, credits
from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stats.significance import holm
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import Result, read, write
from corpus_stats.workspace.views import opened

#: The chance that any two of some equal models are told apart.
LEVEL = 0.05
SUBSETS = {
    "no_shortcut": "SELECT example FROM no_shortcut WHERE $here",
    "no_suspect": """
        SELECT example FROM (FROM stored.examples WHERE $here)
        ANTI JOIN (FROM stored.model_votes WHERE $here AND score >= 0.5 AND n_voices >= 3)
            USING (pair)""",
}
_SCHEMA = {"model": pl.String, "n": pl.Int64, "accuracy": pl.Float64}
_SCHEMA |= dict.fromkeys(("rank", "best_rank", "worst_rank"), pl.Int64)


def ranked(right: dict[str, np.ndarray], group: np.ndarray) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The ranks of models that have `credits`; and each two of which the first is ahead."""
    right = {name: own for name, own in sorted(right.items()) if not np.isnan(own).all()}
    tests = {
        (first, second): test
        for first, second in combinations(right, 2)
        if (test := accuracies(right[first], right[second], group))
    }
    adjusted = holm([test[5] for test in tests.values()])
    leads = [
        two if (test[4] or 0) > 0 else two[::-1]
        for (two, test), p in zip(tests.items(), adjusted, strict=True)
        if p is not None and p <= LEVEL
    ]
    accuracy = {name: round(float(np.nanmean(own, dtype=float)), 9) for name, own in right.items()}
    answered = {name: ~np.isnan(own) for name, own in right.items()}
    alike = len({own.tobytes() for own in answered.values()}) == 1
    ahead, behind = (Counter(two[side] for two in leads) for side in (0, 1))
    spans = {name: (1 + behind[name], len(right) - ahead[name]) for name in right}
    # Accuracies on different examples cannot be compared, so there the paired tests come first.
    order = {name: (() if alike else spans[name], -accuracy[name]) for name in right}
    ranks = {name: 1 + sum(other < own for other in order.values()) for name, own in order.items()}
    rows = [
        (name, int(answered[name].sum()), accuracy[name], ranks[name], *spans[name])
        for name in right
    ]
    pairs = pl.DataFrame(leads, {"first": pl.String, "second": pl.String}, orient="row")
    return pl.DataFrame(rows, _SCHEMA, orient="row"), pairs


@stage(version=2)
def rank_models(
    out: Path, result: Result, split: str, answers: dict[str, list[File]], examples: list[File]
) -> None:
    group = read(examples).select(pl.col("group_id").rank("dense") - 1).collect().to_series()
    right = {name: credits(files, len(group)) for name, files in answers.items()}
    subsets, manifest = {"all": np.arange(len(group))}, result.manifest
    closed = kinds.Trait.CLOSED in kinds.of(manifest).traits
    with opened(out.parents[1], {manifest.name: manifest}, hand_on=True) as views:
        for name, sql in SUBSETS.items():
            if manifest.entries("model_votes", split) if name == "no_suspect" else closed:
                subsets[name] = np.sort(views.on(split).frame(sql)["example"].to_numpy())
    found = {
        name: ranked({model: own[rows] for model, own in right.items()}, group.to_numpy()[rows])
        for name, rows in subsets.items()
    }
    for n, table in enumerate(("model_ranks", "model_leads")):
        frames = (own[n].with_columns(subset=pl.lit(name)) for name, own in found.items())
        # The name `model` is kept for the model that a whole file is of.
        write(pl.concat(frames).rename({"model": "ranked"}, strict=False), out, table)


def add(audit: AuditBuilder) -> None:
    tables = audit.tables
    tables.drop("model_ranks", "model_leads")
    for split, models in audit.models_by_split().items():
        own = [model.name for model in models if model.origin != "baseline"]
        if own[1:] and split in audit.labelled:
            answers = {name: tables.files("answers", split, name) for name in own}
            job = rank_models(audit.result(), split, answers, tables.files("examples", split))
            audit.store(f"Ranking the models on {split}", split, [job])
