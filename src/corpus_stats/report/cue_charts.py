"""Charts of a corpus's labels and cues."""

from collections.abc import Sequence

import altair as alt
import polars as pl

from corpus_stats.report.style import (
    INK,
    Drawing,
    chart,
    label_colour,
    layers,
    percent_axis,
    tooltips,
    unchecked,
)


def rows_axis(field: str, order: Sequence[str], gap: float = 0.1) -> alt.Y:
    scale = alt.Scale(type="band", paddingInner=gap, paddingOuter=gap / 2)
    axis = alt.Axis(ticks=False, domain=False, labelPadding=6)
    return alt.Y(f"{field}:N", sort=list(order), title=None, axis=axis, scale=scale)


@unchecked
def overlap_curve(frame: pl.DataFrame, labels: Sequence[str]) -> Drawing:
    """frame: rows of overlap_curve."""
    x_axis = alt.Axis(title="The n pairs of highest overlap", format=",", tickCount=4)
    return (
        chart(frame.with_columns(top="n"), width="container", height=260)
        .mark_line(point=alt.OverlayMarkDef(size=18), strokeWidth=2)
        .encode(
            x=alt.X("n:Q", scale=alt.Scale(type="log", nice=False), axis=x_axis),
            y=alt.Y("share:Q", axis=percent_axis("Share of those pairs")),
            color=label_colour(labels),
            tooltip=tooltips(
                label="Label", share="Share %", n_label="With the label #", n="Pairs #"
            ),
        )
    )


@unchecked
def intervals(
    frame: pl.DataFrame, title: str, colour: alt.Color, by: str, step: int = 11
) -> Drawing:
    """A dot and a whisker for each `by` within each `row`, and a tick at its reference.

    frame: row, the `by` column, k, n, p, low, high and reference.
    """
    groups = frame[by].unique(maintain_order=True).to_list()
    in_one_line = frame["row"].is_unique().all()
    mark = alt.Chart()
    tick = mark.mark_tick(color=INK, thickness=1.5, size=10, opacity=1)
    drawn = layers(
        frame,
        mark.mark_rule(strokeWidth=2).encode(
            x=alt.X("low:Q", axis=percent_axis(title)), x2=alt.X2("high:Q"), color=colour
        ),
        mark.mark_circle(size=55, opacity=1).encode(x=alt.X("p:Q"), color=colour),
        *([tick.encode(x=alt.X("reference:Q"))] if frame["reference"].count() else []),
        width="container",
        height=frame["row"].n_unique() * (20 if in_one_line else step * len(groups) + 18),
    )
    return drawn.encode(
        *([] if in_one_line else [alt.YOffset(f"{by}:N", sort=groups)]),
        y=rows_axis("row", frame["row"].unique(maintain_order=True).to_list(), gap=0.35),
        tooltip=tooltips(
            **{"row": "Row", by: by.title(), "p": "Share %", "k": "Count #", "n": "Out of #"},
            low="95% interval from %",
            high="to %",
            reference="Base rate %",
        ),
    )


@unchecked
def stacked_counts(frame: pl.DataFrame, labels: Sequence[str]) -> Drawing:
    """frame: row, label and n, with the rows in order."""
    order = frame["row"].unique(maintain_order=True).to_list()
    position = pl.col("label").replace_strict({label: i for i, label in enumerate(labels)})
    return (
        chart(frame.with_columns(position=position), width="container", height=20 * len(order))
        .mark_bar(stroke="white", strokeWidth=0.5)
        .encode(
            x=alt.X("n:Q", axis=alt.Axis(title="Pairs", tickCount=5, tickMinStep=1)),
            y=rows_axis("row", order),
            color=label_colour(labels),
            order=alt.Order("position:Q"),
            tooltip=tooltips(row="Words", label="Label", n="Pairs #"),
        )
    )


@unchecked
def ngram_scatter(
    points: pl.DataFrame, boundary: pl.DataFrame, label: str, labels: Sequence[str], counted: str
) -> Drawing:
    """points: rows of discovered_cues for one label. boundary: n_cue, p and base_rate."""
    x_axis = alt.Axis(title=f"{counted} with the n-gram", format=",", tickCount=3)
    x = alt.X("n_cue:Q", scale=alt.Scale(type="log", nice=False, padding=6), axis=x_axis)
    y_axis, scale = percent_axis(f"P({label} | n-gram)"), alt.Scale(domain=[0, 1])
    dots = (
        chart(points)
        .mark_circle(size=26)
        .encode(
            x=x,
            y=alt.Y("p_label_given_cue:Q", axis=y_axis, scale=scale),
            color=label_colour(labels).legend(None),
            opacity=alt.OpacityValue(0.2, condition={"test": "datum.significant", "value": 0.9}),
            tooltip=tooltips(
                cue="Cue",
                p_label_given_cue="Share %",
                n_both="With the label #",
                n_cue=f"{counted} #",
            ),
        )
    )
    lines = chart(boundary).encode(x=x)
    return layers(
        None,
        dots,
        lines.mark_line(color=INK, strokeWidth=1.5).encode(y=alt.Y("p:Q")),
        lines.mark_line(color=INK, strokeWidth=1, strokeDash=[4, 3]).encode(y=alt.Y("base_rate:Q")),
        width="container",
        height=220,
    )


@unchecked
def mean_scores(frame: pl.DataFrame, counted: str) -> Drawing:
    """frame: rows of cue_scores."""
    mark = alt.Chart()
    x = alt.X("mean_without:Q", title="Mean score", scale=alt.Scale(zero=False))
    return layers(
        frame,
        mark.mark_rule(color="#9aa5b1").encode(x=x, x2=alt.X2("mean_with:Q")),
        mark.mark_tick(color=INK, thickness=2, size=12).encode(x=x),
        mark.mark_circle(color="#332288", size=70, opacity=1).encode(x=alt.X("mean_with:Q")),
        width="container",
        height=22 * len(frame),
    ).encode(
        y=rows_axis("cue", frame["cue"].to_list()),
        tooltip=[
            *tooltips(cue="Cue", n_with=f"{counted} with it #", n_without=f"{counted} without #"),
            alt.Tooltip("mean_with:Q", title="Mean with", format=".2f"),
            alt.Tooltip("mean_without:Q", title="Mean without", format=".2f"),
        ],
    )
