"""The charts of an experiment: each seed's accuracy beside the paper's."""

import altair as alt
import polars as pl

from corpus_stats.report.style import INK, chart, percent_axis, series_colour, tooltips

_HERE, _PAPER = "here", "in the paper"


def accuracies(scores: pl.DataFrame, paper: pl.DataFrame) -> alt.LayerChart:
    tests, models = (
        scores[name].unique(maintain_order=True).to_list() for name in ("test", "model")
    )
    ours = scores.select("test", "model", "run", "accuracy", source=pl.lit(_HERE))
    theirs = _beside(scores, paper).select(
        "test", "model", run="model", accuracy="accuracy", source=pl.lit(_PAPER)
    )
    source = alt.Scale(domain=[_HERE, _PAPER], range=["circle", "diamond"])
    points = (
        chart(pl.concat([theirs, ours]))
        .mark_point(filled=True, size=90, strokeWidth=1.5)
        .encode(
            x=alt.X("accuracy:Q", scale=alt.Scale(domain=[0, 1]), axis=percent_axis("Accuracy")),
            y=alt.Y("test:N", sort=tests, title=None).axis(grid=True, tickBand="extent"),
            yOffset=alt.YOffset("model:N", sort=models),
            color=series_colour(models, "model"),
            shape=alt.Shape("source:N", scale=source, title=None),
            opacity=alt.when(source=_HERE).then(alt.value(0.9)).otherwise(alt.value(0.45)),
            tooltip=tooltips(run="Model", test="Test set", source="Source", accuracy="Accuracy %"),
        )
    )
    half = chart(pl.DataFrame({"accuracy": [0.5]})).mark_rule(color=INK, strokeDash=[4, 4])
    layers = alt.LayerChart(layer=[half.encode(x="accuracy:Q"), points])
    return layers.properties(width="container", height=len(tests) * (16 * len(models) + 18))


def learning(curves: pl.DataFrame, paper: pl.DataFrame) -> alt.LayerChart:
    """One test set's accuracy after each epoch."""
    colour = series_colour(curves["model"].unique(maintain_order=True).to_list(), "model")
    y = alt.Y("accuracy:Q", scale=alt.Scale(domain=[0, 1]), axis=percent_axis("Accuracy"))
    epochs = alt.Axis(title="Epoch", format="d", values=sorted(set(curves["epoch"])))
    x = alt.X("epoch:Q", axis=epochs, scale=alt.Scale(zero=False, nice=False))
    ours = chart(curves).encode(
        x=x,
        y=y,
        color=colour,
        tooltip=tooltips(run="Model", epoch="Epoch #", accuracy="Accuracy %"),
    )
    theirs = chart(_beside(curves, paper)).encode(
        y=y, color=colour, tooltip=tooltips(model="Model", accuracy="In the paper %")
    )
    layers = [
        theirs.mark_rule(strokeDash=[6, 4], strokeWidth=1.5),
        ours.mark_line(strokeWidth=1.5).encode(detail="run:N"),
        ours.mark_point(filled=True, size=60, opacity=1).transform_filter("datum.kept"),
    ]
    return alt.LayerChart(layer=layers).properties(width="container", height=200)


def _beside(ours: pl.DataFrame, paper: pl.DataFrame) -> pl.DataFrame:
    return paper.join(ours, on=["test", "model"], how="semi", maintain_order="left")
