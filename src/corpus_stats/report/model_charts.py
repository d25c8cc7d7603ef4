"""Charts of models' predictions."""

from collections.abc import Sequence

import altair as alt
import polars as pl

from corpus_stats.report.cue_charts import rows_axis
from corpus_stats.report.style import (
    INK,
    Drawing,
    chart,
    layers,
    percent_axis,
    series_colour,
    tooltips,
    unchecked,
)
from corpus_stats.schema import in_label_order


@unchecked
def confusion(frame: pl.DataFrame, labels: Sequence[str]) -> Drawing:
    """Row-normalised matrices, a panel for each model. frame: model, gold, predicted and n."""
    share = (pl.col("n") / pl.col("n").sum().over("model", "gold")).fill_nan(None)
    frame = frame.with_columns(share=share)
    order = in_label_order([*labels, *frame["predicted"]])
    base = alt.Chart().encode(
        x=alt.X(
            "predicted:N",
            sort=order,
            axis=alt.Axis(title="Predicted", labelAngle=-30, ticks=False, domain=False),
        ),
        y=alt.Y("gold:N", sort=order, axis=alt.Axis(title="Gold", ticks=False, domain=False)),
        tooltip=tooltips(
            model="Model", gold="Gold", predicted="Predicted", share="Share of row %", n="Count #"
        ),
    )
    shade = alt.Scale(domain=[0, 1], range=["#f5f7fa", "#243b53"], interpolate="rgb")
    cells = base.mark_rect(stroke="white").encode(
        color=alt.Color("share:Q", scale=shade, legend=None)
    )
    # Not INK, which the dark theme turns light: the cells keep their shades.
    numbers = base.mark_text(fontSize=12).encode(
        text=alt.Text("share:Q", format=".1%"),
        color=alt.ColorValue("#102a43", condition={"test": "datum.share > 0.55", "value": "white"}),
    )
    size = {"width": max(170, 50 * len(order)), "height": 34 * frame["gold"].n_unique()}
    models = frame["model"].unique(maintain_order=True).to_list()
    return (
        layers(frame, cells, numbers, **size)
        .transform_filter("isValid(datum.share)")
        .facet(facet=alt.Facet("model:N", sort=models), columns=5)
        .resolve_scale(x="independent")
    )


@unchecked
def validity_and_reliance(
    claims: pl.DataFrame, models: pl.DataFrame, control: pl.DataFrame, names: Sequence[str]
) -> Drawing:
    """claims: rows of cue_claims. models and control: rows of model_shortcuts."""
    y = rows_axis("cue", claims["cue"].to_list())
    axis = percent_axis("Percentage points")
    bars = (
        chart(claims)
        .mark_bar(color="#dde2e8", height=alt.RelativeBandSize(0.85))
        .encode(
            x=alt.X("validity:Q", axis=axis),
            y=y,
            tooltip=tooltips(
                cue="Cue",
                target_label="Label",
                p_label_given_cue="Share with the cue %",
                base_rate="Base rate %",
                n_both="With cue and label #",
                n_cue="With the cue #",
            ),
        )
    )
    details = [
        *tooltips(
            model="Model", cue="Cue", reliance="Extra errors %", k="Errors #", n="Counterexamples #"
        ),
        alt.Tooltip("expected:Q", title="Expected without the cue", format=".1f"),
    ]
    shapes = ("circle", "square", "triangle-up", "diamond", "triangle-down")
    shape = alt.Scale(
        domain=list(names), range=[shapes[i % len(shapes)] for i in range(len(names))]
    )
    dots = (
        chart(models)
        .mark_point(size=95, filled=True)
        .encode(
            x=alt.X("reliance:Q"),
            y=y,
            color=series_colour(names, "model"),
            shape=alt.Shape("model:N", scale=shape, title=None),
            opacity=alt.OpacityValue(0.35, condition={"test": "datum.follows", "value": 1}),
            tooltip=details,
        )
    )
    ticks = chart(control).mark_tick(color=INK, thickness=2, size=18, opacity=1)
    ticks = ticks.encode(x=alt.X("reliance:Q"), y=y, tooltip=details)
    drawn = [
        layer for layer, rows in ((bars, claims), (ticks, control), (dots, models)) if len(rows)
    ]
    return layers(None, *drawn, width="container", height=23 * len(claims))


@unchecked
def accuracy_by_overlap(frame: pl.DataFrame, names: Sequence[str]) -> Drawing:
    """frame: rows of model_overlap_accuracy."""
    x_axis = alt.Axis(title="Tenth of the overlap ranking (1 is highest)", labelAngle=0)
    return (
        chart(frame, width="container", height=240)
        .mark_line(point=True)
        .encode(
            x=alt.X("decile:O", axis=x_axis),
            y=alt.Y("accuracy:Q", axis=percent_axis("Accuracy"), scale=alt.Scale(zero=False)),
            color=series_colour(names, "model"),
            tooltip=tooltips(
                model="Model", accuracy="Accuracy %", n_correct="Right #", n="Out of #"
            ),
        )
    )


@unchecked
def holds_and_counterexamples(frame: pl.DataFrame, names: Sequence[str]) -> Drawing:
    """frame: rows of model_cue_accuracy."""
    cues = frame["cue"].unique(maintain_order=True).to_list()
    mark = alt.Chart()
    x = alt.X("accuracy_counter:Q", axis=percent_axis("Accuracy"), scale=alt.Scale(domain=[0, 1]))
    return layers(
        frame,
        mark.mark_rule(strokeWidth=1.5).encode(x=x, x2=alt.X2("accuracy_holds:Q")),
        mark.mark_tick(thickness=2, size=9, opacity=1).encode(x=alt.X("accuracy_holds:Q")),
        mark.mark_circle(size=55, opacity=1).encode(x=x),
        width="container",
        height=len(cues) * (10 * len(names) + 16),
    ).encode(
        y=rows_axis("cue", cues, gap=0.4),
        yOffset=alt.YOffset("model:N", sort=list(names)),
        color=series_colour(names, "model"),
        tooltip=tooltips(
            model="Model",
            cue="Cue",
            accuracy_holds="Where the claim holds %",
            n_holds="Out of #",
            accuracy_counter="On counterexamples %",
            n_counter="Counterexamples #",
        ),
    )
