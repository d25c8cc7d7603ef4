"""The models in order, with the ranks that each could have."""

import altair as alt

from corpus_stats.analyses.models.selection import title_of
from corpus_stats.analyses.ranks.stage import LEVEL
from corpus_stats.report import cue_charts
from corpus_stats.report.blocks import Block, Figure, Section
from corpus_stats.report.grids import grid
from corpus_stats.report.style import series_colour
from corpus_stats.workspace.views import Views

_PLACES = ("could be first", "clearly not first")
_CHARTED = """
    SELECT model AS "row", if(best_rank = 1, $places[1], $places[2]) AS place, s.n_correct AS k,
        s.n, s.accuracy AS p, accuracy_low AS low, accuracy_high AS high, chance AS reference
    FROM model_ranks JOIN model_scores AS s USING (corpus, split, model)
    WHERE $here AND subset = 'all' ORDER BY rank, model"""
_RANKS = """
    WITH own AS (
        SELECT *, best_rank || if(best_rank = worst_rank, '', '–' || worst_rank) AS span
        FROM model_ranks WHERE $here
    )
    SELECT max(rank) FILTER (subset = 'all') AS "Rank", model AS "Model",
        max(accuracy) FILTER (subset = 'all') AS "Accuracy %",
        max(span) FILTER (subset = 'all') AS "Could rank",
        max(span) FILTER (subset = 'no_shortcut') AS "Without shortcuts",
        max(span) FILTER (subset = 'no_suspect') AS "Without outvoted keys"
    FROM own GROUP BY model ORDER BY 1, 2"""
_BY_PART = """
    SELECT part AS "Part", n AS "{Examples}", difference AS "Difference",
        if(significant, 'yes', 'no') AS "Clear"
    FROM model_part_comparisons WHERE $here AND model = $first AND other = $second
    ORDER BY abs(z) DESC NULLS LAST, part"""
_TESTED = (
    "A model's best rank counts the models that are clearly ahead of it, and its worst those that "
    f"are clearly behind. The tests are paired, allow for groups, and are at {LEVEL} by Holm's "
    "correction over all pairs of models. Each two are tested on the examples that both answered."
)


def sections(views: Views) -> list[Section]:
    return [
        Section(title_of(views, split.name), _blocks(views.on(split.name)), split.name)
        for split in views.manifest.splits
        if views.manifest.entries("model_ranks", split.name)
    ]


def _blocks(views: Views) -> list[Block]:
    if len(charted := views.frame(_CHARTED, places=list(_PLACES))) < 2:
        return []
    colour: alt.Color = series_colour(list(_PLACES), "place")
    caption = "With 95% intervals. Two that overlap may still differ, since the tests are paired."
    blocks: list[Block] = [
        Figure("Accuracy", cue_charts.intervals(charted, "Accuracy", colour, "place"), caption),
        grid(views, "Ranks", _RANKS, caption=_TESTED, missing="–"),
    ]
    if views.manifest.entries("parts", views.split):
        two = dict(zip(("first", "second"), charted["row"], strict=False))
        title = f"{two['first']} against {two['second']}, by part"
        caption = "Corrected for the number of parts. model_part_comparisons has any two models."
        options = {"caption": caption, "formats": {"Difference": "+.1%"}, "folded": True}
        blocks.append(grid(views, title, _BY_PART, two, **options))
    return blocks


def methods(views: Views) -> list[str]:
    return [_TESTED] if views.manifest.has("model_ranks") else []
