"""A paired test of every two models, on the pairs that both predicted."""

import itertools
from pathlib import Path

import numpy as np
import polars as pl

from corpus_stats.stages.builder import AuditBuilder
from corpus_stats.stages.labelled import LabelledSplit, labelled_split
from corpus_stats.stats import groups, significance
from corpus_stats.stats.reliance import shared_variance
from corpus_stats.workspace.cache import stage
from corpus_stats.workspace.files import File
from corpus_stats.workspace.tables import read, write

_MANY_GROUPS = 30
_SCHEMA = {
    **dict.fromkeys(("first", "second", "measure"), pl.String),
    **dict.fromkeys(("n", "only_first", "only_second"), pl.Int64),
    **dict.fromkeys(("difference", "p_value"), pl.Float64),
}
#: The measure, n, only_first, only_second, difference and p_value.
Test = tuple[str, int, int | None, int | None, float | None, float | None]


def _accuracies(first: np.ndarray, second: np.ndarray, group: np.ndarray) -> Test | None:
    """Each array has 1 for right, 0 for wrong and -1 for not judged."""
    both = (first >= 0) & (second >= 0)
    if not (n := int(both.sum())):
        return None
    lead, group = (first - second)[both].astype(float), group[both]
    ahead, behind = int((lead > 0).sum()), int((lead < 0).sum())
    p_value = significance.mcnemar_exact(ahead, behind)
    # Among few groups, what their rows share can come out as nothing by chance.
    few = groups.effective_groups(np.bincount(group)) < min(_MANY_GROUPS, n)
    terms = lead - lead.mean()
    if few or shared_variance(terms, np.bincount(group, terms)) > 1e-6 or not lead.std():
        grouped = groups.mean(lead, group)
        p_value = max(p_value, grouped.p_value if grouped.error else 0.5**grouped.freedom)
    return "accuracy", n, ahead, behind, (ahead - behind) / n, p_value


def _correlations(first: pl.DataFrame, second: pl.DataFrame) -> Test | None:
    both = first.join(second.select("pair", "predicted_score"), on="pair", maintain_order="left")
    group, series = both["group_id"].rank("dense").to_numpy(), both.drop("pair", "group_id")
    if both.is_empty():
        return None
    if any(column.n_unique() < 2 for column in series):
        return "pearson", len(both), None, None, None, None
    values = series.to_numpy().T
    gold, *others = (values - values.mean(axis=1, keepdims=True)) / values.std(
        axis=1, keepdims=True
    )
    r = np.corrcoef(values).tolist()
    # Each pair's influence on the two correlations shows how far groups inflate their variance.
    one, other = (gold * x - r[0][i] * (gold**2 + x**2) / 2 for i, x in enumerate(others, 1))
    terms = one - other
    shared = shared_variance(terms, np.bincount(group, terms))
    effect = 1 + shared / max(float(np.square(terms).sum()), 1e-9)
    p_value = significance.williams(r[0][1], r[0][2], r[1][2], len(both) / round(effect, 9))
    return "pearson", len(both), None, None, r[0][1] - r[0][2], p_value


@stage(version=3)
def pair_models(
    out: Path, predictions: dict[str, list[File]], pairs: list[File], split: LabelledSplit
) -> None:
    rows = split.load()
    scored = read(pairs).select("pair", "score").drop_nulls()
    gold = scored.join(read(split.groups).drop("fold"), on="pair", maintain_order="left").collect()
    right, scores = {}, {}
    for name, files in predictions.items():
        said, _ = split.answers(files, rows)
        right[name] = np.where(said < 0, -1, said == rows.label).astype(np.int8)
        given = read(files).select("pair", "predicted_score").drop_nulls().collect()
        scores[name] = gold.join(given, on="pair", maintain_order="left")
    found = []
    for first, second in itertools.combinations(sorted(predictions), 2):
        tests = (
            _accuracies(right[first], right[second], rows.group),
            _correlations(scores[first], scores[second]),
        )
        for measure, n, ahead, behind, difference, p_value in filter(None, tests):
            found.append((first, second, measure, n, ahead, behind, difference, p_value))
            opposite = difference and -difference
            found.append((second, first, measure, n, behind, ahead, opposite, p_value))
    write(pl.DataFrame(found, schema=_SCHEMA, orient="row"), out, "paired_tests")


def add(audit: AuditBuilder) -> None:
    tables = audit.tables
    tables.drop("paired_tests")
    for split, models in audit.models_by_split().items():
        if len(models) > 1:
            predictions = {m.name: tables.files("predictions", split, m.name) for m in models}
            job = pair_models(
                predictions, tables.files("pairs", split), labelled_split(audit, split)
            )
            audit.store(f"Comparing the models on {split}", split, [job])
