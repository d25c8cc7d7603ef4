"""What the explorer can filter by, and how many examples of a sampled split each filter has."""

from typing import Any

import polars as pl

from corpus_stats import kinds
from corpus_stats.report.examples import side_captions
from corpus_stats.report.names import model_name
from corpus_stats.schema import ALL
from corpus_stats.workspace.views import Views

_MOST_MODELS = 40
#: Past this many counts, as with hundreds of labels, the later splits go without.
_MOST_CELLS = 30_000
_CUES = """
    SELECT split, cue, target_label, direction, definition FROM cues
    WHERE corpus = $corpus AND available
    ORDER BY list_position(['paper', 'user', 'built-in', 'surface', 'discovered'], origin), cue"""
_SUBSETS = "SELECT split, subset, n FROM subsets WHERE corpus = $corpus ORDER BY n DESC, subset"
_CELLS = """
    SELECT split, subset, NULL AS cue, label AS gold, NULL AS model, NULL AS answer, n_label AS n
    FROM label_shares WHERE corpus = $corpus AND split IN $splits AND n_label > 0
    UNION ALL
    SELECT split, subset, cue, label, NULL, NULL, n_both
    FROM cue_stats WHERE corpus = $corpus AND split IN $splits AND n_both > 0"""
_MODEL_CELLS = """
    UNION ALL
    SELECT split, 'all', NULL, gold, model, predicted, n
    FROM model_confusion WHERE corpus = $corpus AND n > 0
    UNION ALL
    SELECT split, 'all', cue, gold, model, predicted, k_with
    FROM model_reliance WHERE corpus = $corpus AND k_with > 0"""


def splits_in_order(views: Views) -> list[str]:
    """The splits of the user's models, then the main one, then the rest from the smallest."""
    tested = {model.split for model in views.manifest.models if model.origin != "baseline"}
    splits = sorted(
        views.manifest.splits,
        key=lambda split: (split.name not in tested, split.name != views.split, split.rows),
    )
    return [split.name for split in splits]


def models_of(views: Views, split: str) -> dict[str, bool]:
    """A split's models, the user's first, and whether each is the user's."""
    models = [model for model in views.manifest.models if model.split == split]
    models.sort(key=lambda model: model.origin == "baseline")
    return {model.name: model.origin != "baseline" for model in models[:_MOST_MODELS]}


def catalogue(views: Views, held: dict[str, int]) -> dict[str, Any]:
    """`held` is the number of each split's examples that the page holds."""
    kind, manifest = kinds.of(views), views.manifest
    cues, subsets = views.frame(_CUES), views.frame(_SUBSETS)
    cells = _cells(views, [s.name for s in manifest.splits if held.get(s.name, 0) < s.examples])
    splits = []
    for name in splits_in_order(views):
        own, sizes = views.on(name), subsets.filter(split=name).drop("split")
        splits.append(
            {
                "name": name,
                "size": own.info.examples,
                "held": held.get(name, 0),
                # These three count an item's options.
                "rows": own.info.rows,
                "labelled": own.info.labelled,
                "scored": own.info.scored,
                "ranked": dict(sizes.rows()).get(ALL, 0),
                "cues": cues.filter(split=name).select("cue", "target_label", "direction").rows(),
                "subsets": sizes.filter(pl.col("subset") != ALL).rows(),
                "models": [
                    {"name": model, "shown": model_name(own, model), "own": is_own}
                    for model, is_own in models_of(views, name).items()
                ],
                "cells": cells.get(name),
            }
        )
    named = {*cues["cue"], *kind.renamed}
    return {
        "corpus": views.corpus,
        "noun": kind.example,
        "traits": sorted(trait.name.lower() for trait in kind.traits),
        "main": views.split,
        "labels": views.labels,
        "captions": side_captions(views),
        "shown": {name: kind.shown(name) for name in sorted(named) if kind.shown(name) != name},
        "definitions": dict(cues.select("cue", "definition").rows()),
        "splits": splits,
    }


def _cells(views: Views, sampled: list[str]) -> dict[str, list[tuple[object, ...]]]:
    """By split. The page counts for itself in a split that it holds whole."""
    if not sampled or kinds.Trait.CLASSES not in kinds.of(views).traits:
        return {}
    sql = _CELLS + _MODEL_CELLS * bool(views.manifest.models) + " ORDER BY ALL"
    cells, found, room = views.frame(sql, splits=sampled), {}, _MOST_CELLS
    for name in (name for name in splits_in_order(views) if name in sampled):
        offered = pl.col("model").is_in(list(models_of(views, name))).fill_null(True)
        counts = cells.filter(offered, split=name)
        if (room := room - len(counts)) >= 0:
            found[name] = _nested(counts)
    return found


def _nested(counts: pl.DataFrame) -> list[tuple[object, ...]]:
    """(subset, cue, model, cells), where a cell is gold, answer and n."""
    groups: dict[tuple[object, ...], list[object]] = {}
    for _, subset, cue, gold, model, answer, n in counts.iter_rows():
        groups.setdefault((subset, cue, model), []).append((gold, answer, n))
    return [(*key, cells) for key, cells in groups.items()]
