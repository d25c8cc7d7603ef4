"""What a page leads with: which cues, which models, and which of their errors earn a sentence."""

from typing import Any

import polars as pl

from corpus_stats.cues.catalogue import PAPER
from corpus_stats.workspace.views import Views

PAPER_CUES = [cue.name for cue in PAPER]

#: A cue is as strong as the bits of the label that it holds.
STRENGTH = "verdict IN ('valid', 'reversed') DESC, bits DESC NULLS LAST, cue"


def claims(views: Views) -> pl.DataFrame:
    """Every cue's claim over the whole split, strongest first."""
    return views.frame(
        f"""SELECT c.*, d.unavailable_because FROM cue_claims AS c
        JOIN cues AS d USING (corpus, split, cue)
        WHERE $here AND subset = 'all' ORDER BY {STRENGTH}"""
    )


def leading_cues(views: Views, others: int) -> list[str]:
    """The paper's cues, the user's first few, and the strongest others, in order of strength."""
    found = claims(views)
    rest = found.filter(~pl.col("cue").is_in(PAPER_CUES))
    own = rest.filter(origin="user").head(others)["cue"]
    best = rest.filter(pl.col("origin") != "user", verdict="valid").head(others)["cue"]
    return [cue for cue in found["cue"] if cue in {*PAPER_CUES, *own, *best}]


def model_splits(views: Views) -> dict[str, list[str]]:
    """The user's models by split, most first. With none, two baselines on a held-out split."""
    manifest = views.manifest
    by_split: dict[str, list[str]] = {}
    for model in manifest.models:
        if model.origin != "baseline":
            by_split.setdefault(model.split, []).append(model.name)
    if by_split or not manifest.models:
        return dict(sorted(by_split.items(), key=lambda item: -len(item[1])))
    splits = sorted({model.split for model in manifest.models})
    split = max(splits, key=lambda name: (name == "test", name != manifest.training_split))
    shown = ("hypothesis_only", "all_cues")
    return {split: [m.name for m in manifest.models if m.split == split and m.name in shown][::-1]}


def error_patterns(views: Views, model: str) -> list[dict[str, Any]]:
    """The significant errors of a model with each cue that it follows, the paper's cues first."""
    return views.rows(
        """SELECT r.*, c.origin, s.twins, u.follows AS on_unanimous, u.n AS n_unanimous,
            u.k AS k_unanimous, s.k AS k_all,
            CASE WHEN c.compares_sides THEN control.difference END AS control
        FROM model_cue_errors AS r
        JOIN model_shortcuts AS s USING (corpus, split, model, cue)
        JOIN cues AS c USING (corpus, split, cue)
        LEFT JOIN model_unanimous_shortcuts AS u USING (corpus, split, model, cue)
        LEFT JOIN (FROM model_reliance WHERE model = 'hypothesis_only') AS control
            USING (corpus, split, cue, gold, predicted)
        WHERE $here AND r.model = $model AND r.significant AND s.follows
        ORDER BY c.origin = 'paper' DESC, r.difference DESC, cue, gold, predicted""",
        model=model,
    )
