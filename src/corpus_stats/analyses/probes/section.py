"""What the corpus teaches, what a model's errors go with, and what it uses, side by side."""

import altair as alt
import polars as pl

from corpus_stats import kinds
from corpus_stats.analyses.probes.findings import probed
from corpus_stats.report.blocks import Block, Example, Examples, Figure, Grid, Marked, Section, Text
from corpus_stats.report.cue_charts import rows_axis
from corpus_stats.report.examples import side_captions
from corpus_stats.report.grids import grid
from corpus_stats.report.style import INK, Drawing, chart, percent_axis, tooltips
from corpus_stats.report.wording import Row
from corpus_stats.workspace import database
from corpus_stats.workspace.views import Views

_LONGEST = 400
_ABOUT = (
    "Each edit adds a cue to real {}s in a way that keeps their labels, and has a placebo that "
    "adds nearly the same words without the cue. The effect is how much more often the model "
    "answers as the cue suggests with the cue than with the placebo. A model may still use a cue "
    "in a way that an edit does not reach."
)
_SIDE_BY_SIDE = """
    WITH taught AS (
        SELECT cue, verdict FROM cue_claims
        WHERE corpus = $corpus AND split = $training AND subset = 'all'
    ),
    errors AS (SELECT cue, follows FROM model_shortcuts WHERE $here AND model = $model)
    SELECT edit AS "Edit", direction || ' ' || target_label AS "Points",
        CASE verdict WHEN 'valid' THEN 'yes' ELSE verdict END AS "The corpus teaches it",
        CASE WHEN follows THEN 'yes' WHEN NOT follows THEN 'not shown' ELSE 'not measured' END
            AS "Its errors go with it",
        CASE
            WHEN uses IS NULL THEN 'too few {pairs}' WHEN uses THEN 'yes'
            WHEN p_adjusted <= alpha() THEN 'in reverse' ELSE 'not under this edit'
        END AS "It uses it",
        n AS "{Pairs}", effect AS "Effect %",
        printf('%.1f to %.1f%%', 100 * effect_low, 100 * effect_high) AS "95% interval",
        detectable AS "Could have been seen %", array_to_string(twins, ', ') AS "Also changes"
    FROM probe_effects LEFT JOIN taught USING (cue) LEFT JOIN errors USING (cue)
    WHERE $here AND model = $model AND cue IS NOT NULL
    ORDER BY effect DESC NULLS LAST, edit"""
_CHECKS = """
    SELECT edit AS "Check", n AS "{Pairs}", effect AS "Answers that change %",
        percent_range(effect_low, effect_high) AS "95% interval"
    FROM probe_effects WHERE $here AND model = $model AND cue IS NULL ORDER BY edit"""
_EDITS = """
    SELECT DISTINCT coalesce(edit, cue) AS "Edit or cue",
        coalesce(description, 'No edit: ' || no_edit_because || '.') AS "What is done"
    FROM stored.probes WHERE corpus = $corpus ORDER BY "What is done" LIKE 'No edit%', 1, 2"""
#: The shortest flip of each edit that the model uses comes first.
_FLIPS = """
    SELECT f.* FROM stored.probe_flips AS f JOIN probe_effects USING (corpus, split, model, edit)
    WHERE $here AND model = $model AND uses
    ORDER BY row_number() OVER (
        PARTITION BY edit ORDER BY length(premise || hypothesis), source_pair
    ), effect DESC, edit
    LIMIT 8"""


def sections(views: Views) -> list[Section]:
    blocks: list[Block] = []
    if probes := probed(views):
        tables = ["stored.probes", "stored.probe_flips"]
        database.add_views(views.connection, views.workspace, views.manifests, tables)
        blocks.append(Text(_ABOUT.format(kinds.of(views).example)))
        for split, model in probes:
            blocks += _one(views.on(split), model, views.split)
        blocks.append(Grid("The edits, and the cues without one", views.frame(_EDITS), folded=True))
    return [Section("Probes: which cues a model uses", blocks)]


def _one(views: Views, model: str, training: str) -> list[Block]:
    values, subject = {"model": model, "training": training}, f"{model} on {views.split}"
    caption = "“Could have been seen” is the least effect that four probes in five would find."
    if (model, views.split) not in {(m.name, m.split) for m in views.manifest.models}:
        caption += " To measure its errors, join its predictions for this split under this name."
    effects = views.frame(
        """SELECT edit, n, effect, effect_low, effect_high, uses FROM probe_effects
        WHERE $here AND model = $model AND cue IS NOT NULL AND effect IS NOT NULL
        ORDER BY effect DESC, edit""",
        model=model,
    )
    drawn = "Lines are 95% intervals. A filled point is significant after correction across edits."
    flips = [_flip(row, views) for row in views.rows(_FLIPS, model=model)]
    return [
        *(
            [Figure(f"Effect of each edit: {subject}", _chart(effects), drawn)]
            if len(effects)
            else []
        ),
        grid(views, f"Three kinds of evidence: {subject}", _SIDE_BY_SIDE, values, caption=caption),
        grid(views, f"Changes that do not keep the label: {subject}", _CHECKS, values),
        Examples(f"Answers that flipped: {subject}", flips, "The added text is marked.", True),
    ]


def _chart(effects: pl.DataFrame) -> Drawing:
    base = chart(effects).encode(
        y=rows_axis("edit", effects["edit"].to_list()),
        tooltip=tooltips(edit="Edit", effect="Effect %", n="Pairs #"),
    )
    axis = percent_axis("Points toward the cue's answer, against the placebo")
    lines = base.mark_rule(color=INK).encode(x=alt.X("effect_low:Q", axis=axis), x2="effect_high:Q")
    points = base.mark_point(color=INK, opacity=1, size=60).encode(
        x="effect:Q", fill=alt.condition("datum.uses", alt.value(INK), alt.value("white"))
    )
    zero = chart(effects.head(1)).mark_rule(color="#9aa5b1").encode(x=alt.datum(0))
    drawing: Drawing = alt.layer(zero, lines, points).properties(
        width="container", height=alt.Step(20)
    )
    return drawing


def _flip(row: Row, views: Views) -> Example:
    tags = [row["edit"], f"{kinds.of(views).example} {row['source_pair']}", f"gold: {row['label']}"]
    tags.append(f"{row['placebo_answer']} with the placebo, {row['answer']} with the cue")
    sides = [
        (f"{caption}, {arm}", _marked(row[prefix + side], row[f"{side}_kept"], colour))
        for arm, prefix, colour in (("cue", "", "a"), ("placebo", "placebo_", "b"))
        for side, caption in side_captions(views).items()
    ]
    return Example(tags, sides)


def _marked(text: str, kept: int, colour: str) -> Marked:
    kept += text[kept : kept + 1] in (".", "。")
    kept += text[kept : kept + 1] == " "
    start = text[:kept] if kept <= _LONGEST else "… " + text[kept - _LONGEST : kept]
    return [(start, None), (text[kept:], colour)] if text[kept:] else [(start, None)]
