"""What the corpus teaches, what a model's errors go with, and what it uses, side by side."""

import re
from difflib import SequenceMatcher
from itertools import accumulate

import altair as alt
import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.probes.findings import probed
from corpus_stats.report.blocks import Block, Example, Examples, Figure, Grid, Marked, Section, Text
from corpus_stats.report.cue_charts import rows_axis
from corpus_stats.report.examples import marked
from corpus_stats.report.grids import grid
from corpus_stats.report.style import INK, Drawing, chart, percent_axis, tooltips
from corpus_stats.report.wording import Row
from corpus_stats.workspace.views import Views

_ABOUT = (
    "A probe edits real {}s, and asks the model again. Most edits have a placebo, which changes "
    "nearly the same without the cue. The effect is how much more often the model answers as the "
    "cue suggests with the cue than with the placebo. A model may still use a cue in a way that an "
    "edit does not reach."
)
_USES = """
        CASE
            WHEN uses IS NULL THEN 'too few' WHEN uses THEN 'yes' WHEN reverses THEN 'in reverse'
            WHEN n_with_placebo IS NOT NULL AND detectable IS NULL AND probability_high IS NULL
                THEN 'could not show'
            ELSE 'not under this edit'
        END AS "It uses it","""
_SIZES = """
        direction || ' ' || target_label AS "Points", n AS "{Examples}", effect AS "Effect %",
        printf('%.1f to %.1f%%', 100 * effect_low, 100 * effect_high) AS "95% interval",
        detectable AS "Could have been seen %", probability_effect AS "Effect on probability %\""""
_OF_MODEL = """
    WHERE $here AND model = $model AND cue IS NOT NULL
    ORDER BY uses DESC, greatest(effect, probability_effect) DESC NULLS LAST, edit"""
_EFFECTS = f'SELECT in_words AS "Edit",{_USES}{_SIZES}\n    FROM probe_effects{_OF_MODEL}'
_SIDE_BY_SIDE = f"""
    WITH taught AS (
        SELECT cue, verdict FROM cue_claims
        WHERE corpus = $corpus AND split = $training AND subset = 'all'
    ),
    errors AS (SELECT cue, follows FROM model_shortcuts WHERE $here AND model = $model)
    SELECT in_words AS "Edit",{_USES}
        CASE verdict WHEN 'valid' THEN 'yes' ELSE verdict END AS "The corpus teaches it",
        CASE WHEN follows THEN 'yes' WHEN NOT follows THEN 'not shown' ELSE 'not measured' END
            AS "Its errors go with it",{_SIZES}
    FROM probe_effects LEFT JOIN taught USING (cue) LEFT JOIN errors USING (cue){_OF_MODEL}"""
_CHECKS = """
    SELECT in_words AS "Change", n AS "{Examples}", effect AS "Effect %",
        percent_range(effect_low, effect_high) AS "95% interval"
    FROM probe_effects WHERE $here AND model = $model AND cue IS NULL ORDER BY edit"""
_DRAWN = """
    SELECT in_words AS edit, n, measure, value AS effect, low, high, uses OR reverses AS moves,
        (uses OR reverses) AND p <= alpha() AS significant
    FROM probe_effects, (
        SELECT 'answers', effect, effect_low, effect_high, p_adjusted
        UNION ALL
        SELECT 'probability', probability_effect, probability_low, probability_high,
            probability_p_adjusted
    ) AS measured(measure, value, low, high, p)
    WHERE $here AND model = $model AND cue IS NOT NULL AND value IS NOT NULL
    ORDER BY greatest(probe_effects.effect, probability_effect) DESC, edit, measure"""
_EDITS = """
    SELECT DISTINCT coalesce(in_words, edit, cue) AS "Edit or cue",
        coalesce(description, 'No edit: ' || no_edit_because || '.') AS "What is done"
    FROM stored.probes WHERE corpus = $corpus ORDER BY "What is done" LIKE 'No edit%', 1, 2"""
#: Each edit that moves the model, either way, has one example before any has two.
_FLIPS = """
    SELECT f.*, in_words, reverses, example
    FROM stored.probe_flips AS f JOIN probe_effects USING (corpus, split, model, edit)
    JOIN (SELECT corpus, split, pair AS source_pair, example FROM stored.groups)
        USING (corpus, split, source_pair)
    WHERE $here AND model = $model AND CASE WHEN way = -1 THEN reverses ELSE uses END
    ORDER BY row_number() OVER (
        PARTITION BY edit
        ORDER BY answer = placebo_answer, length(premise || hypothesis), source_pair
    ), abs(effect) DESC, edit
    LIMIT 12"""


def sections(views: Views) -> list[Section]:
    blocks: list[Block] = []
    if probes := probed(views):
        blocks.append(Text(_ABOUT.format(kinds.of(views).example)))
        for split, model in probes:
            blocks += _one(views.on(split), model, views.split)
        blocks.append(Grid("The edits, and the cues without one", views.frame(_EDITS), folded=True))
    return [Section("Probes: what a model uses", blocks)]


def _one(views: Views, model: str, training: str) -> list[Block]:
    values, subject = {"model": model, "training": training}, f"{model} on {views.split}"
    caption = "“Could have been seen” is the least effect that four probes in five would find."
    title, query = f"The effects: {subject}", _EFFECTS
    if kinds.Trait.CLASSES in kinds.of(views).traits:
        title, query = f"Three kinds of evidence: {subject}", _SIDE_BY_SIDE
        if (model, views.split) not in {(m.name, m.split) for m in views.manifest.models}:
            caption += (
                " To measure its errors, join its predictions for this split under this name."
            )
    effects = views.frame(_DRAWN, model=model)
    drawn = (
        "Lines are 95% intervals. A filled point is significant after correction across edits, in "
        "either direction. An effect on probability of under one point does not count."
    )
    charts = [
        Figure(f"Effect of each edit on {measure}: {subject}", _chart(own), drawn)
        for (measure,), own in effects.partition_by("measure", as_dict=True).items()
    ]
    flips = [_flip(row, views) for row in views.rows(_FLIPS, model=model)]
    changed = "The effect is the share of answers that change."
    return [
        *charts,
        grid(views, title, query, values, caption=caption, missing="–"),
        grid(views, f"Changes with no placebo: {subject}", _CHECKS, values, caption=changed),
        Examples(f"Answers that moved: {subject}", flips, "Where the two differ is marked.", True),
    ]


def _chart(effects: pl.DataFrame) -> Drawing:
    base = chart(effects).encode(
        y=rows_axis("edit", effects["edit"].to_list()),
        tooltip=tooltips(edit="Edit", effect="Effect %", n="Examples #"),
    )
    axis = percent_axis("Points toward the cue's answer")
    lines = base.mark_rule(color=INK).encode(x=alt.X("low:Q", axis=axis), x2="high:Q")
    points = base.mark_point(color=INK, opacity=1, size=60).encode(
        x="effect:Q", fill=alt.condition("datum.significant", alt.value(INK), alt.value("white"))
    )
    zero = chart(effects.head(1)).mark_rule(color="#9aa5b1").encode(x=alt.datum(0))
    drawing: Drawing = alt.layer(zero, lines, points).properties(
        width="container", height=alt.Step(20)
    )
    return drawing


def _flip(row: Row, views: Views) -> Example:
    arms = {"": "with the cue", "placebo_": "with the placebo"}
    if row["edit"].startswith("delete:"):
        arms = {"": "with the word", "placebo_": "without it"}
    tags = [row["in_words"], f"gold: {row['label']}", *["the opposite way"] * row["reverses"]]
    for prefix, arm in arms.items():
        share = row[f"{prefix}probability"]
        given = "" if share is None else f" ({share:.0%} for the cue's answer)"
        tags.append(f"{row[f'{prefix}answer']} {arm}{given}")
    sides = [
        (f"{name.capitalize()}, {arms[own]}", _marked(row[own + side], row[other + side], colour))
        for own, other, colour in (("", "placebo_", "a"), ("placebo_", "", "b"))
        for side, name in kinds.of(views).shown_sides.items()
    ]
    return Example(tags, sides, (views.split, row["example"]))


def _marked(text: str, other: str, colour: str) -> Marked:
    own, theirs = (re.findall(r"\w+|\W", one) for one in (text, other))
    at = [0, *accumulate(map(len, own))]
    changes = SequenceMatcher(None, own, theirs).get_opcodes()
    spans = [(at[a], at[b]) for tag, a, b, _, _ in changes if tag != "equal" and b > a]
    return marked(text, spans, colour * len(spans))
