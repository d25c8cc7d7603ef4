"""How much all the shortcuts are worth."""

from corpus_stats import kinds
from corpus_stats.report import cue_charts, names
from corpus_stats.report.blocks import Block, Figure, Section
from corpus_stats.report.grids import grid
from corpus_stats.report.style import series_colour
from corpus_stats.schema import MANY_LABELS
from corpus_stats.workspace.views import Views

_BASELINES = """
    SELECT split AS "Split", model AS "Baseline", matched AS "Held out by", n AS "{Examples}",
        accuracy AS "Accuracy %",
        percent_range(accuracy_low, accuracy_high) AS "95% interval"
    FROM model_scores
    JOIN models USING (corpus, split, model)
    WHERE corpus = $corpus AND origin = 'baseline'
    ORDER BY split, accuracy, model"""
_POINTS = """
    SELECT model AS row, split, n_correct AS k, n, accuracy AS p, accuracy_low AS low,
        accuracy_high AS high,
        coalesce(max(accuracy) FILTER (model = 'majority') OVER (PARTITION BY split), chance)
            AS reference
    FROM model_scores WHERE corpus = $corpus AND model IN $names
    ORDER BY list_position($names, model), split"""


def sections(views: Views) -> list[Section]:
    if not any(model.origin == "baseline" for model in views.manifest.models):
        return []
    said = kinds.of(views).baselines
    frame = views.frame(_POINTS, names=list(said))
    colour = series_colour(frame["split"].unique(maintain_order=True).to_list(), "split")
    drawn = cue_charts.intervals(names.shown(views, frame), "Held-out accuracy", colour, "split")
    fitted = frame["row"].unique(maintain_order=True)
    caption = "; ".join(f"{kinds.of(views).shown(name)}: {said[name]}" for name in fitted) + "."
    blocks: list[Block] = [
        Figure("What the shortcuts alone achieve", drawn, caption),
        grid(views, "Baselines", _BASELINES),
    ]
    return [Section("How much it matters", blocks)]


def methods(views: Views) -> list[str]:
    fitted = "naive Bayes models" if len(views.labels) > MANY_LABELS else "logistic regressions"
    said = f"Baselines are {fitted}, scored on held-out groups."
    return [said] if views.manifest.entries("bits", views.split) else []
