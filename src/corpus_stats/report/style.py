"""The one look of every chart: label colours, and the axes that recur."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import polars as pl
from altair.utils.schemapi import debug_mode

from corpus_stats.schema import CONTRADICTION, ENTAILMENT, NEUTRAL, NON_ENTAILMENT, in_label_order

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
_PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#000000")
_FIXED = {
    ENTAILMENT: "#0072B2",
    NEUTRAL: "#999999",
    CONTRADICTION: "#D55E00",
    NON_ENTAILMENT: "#E69F00",
}
#: For series that are not labels, such as models and corpora. Paul Tol's "muted" scheme.
_SERIES = ("#332288", "#44AA99", "#CC6677", "#DDCC77", "#AA4499", "#88CCEE", "#117733", "#882255")
#: Any Altair chart. Its own annotations seldom say which kind a call gives.
Drawing = alt.TopLevelMixin
#: The dark theme of page.css knows this colour, and a few others, by their values.
INK = "#1f2933"
PRINT_FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"

CONFIG: dict[str, Any] = {
    "font": "system-ui, -apple-system, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif",
    "view": {"stroke": None},
    "axis": {
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": 500,
        "labelColor": INK,
        "titleColor": INK,
        "gridColor": "#e9ecef",
        "domainColor": "#9aa5b1",
        "tickColor": "#9aa5b1",
        "labelLimit": 0,
        "titleLimit": 0,
    },
    "legend": {"orient": "top", "labelFontSize": 12, "titleFontSize": 12, "labelLimit": 0},
    "title": {"anchor": "start", "fontSize": 14, "color": INK, "subtitleFontSize": 12, "offset": 8},
    "header": {"labelFontSize": 12, "labelFontWeight": 600, "labelColor": INK, "title": None},
}


#: Decorates a function that draws. Altair would check each object against the schema as it is made,
#: which takes longer than the analysis; the tests check every chart instead. For the same reason,
#: give a channel as alt.X("p:Q"), not as a string, and a size here, not to `properties`.
unchecked = debug_mode(False)


def rows_of(frame: pl.DataFrame) -> dict[str, Any]:
    """A chart's data. Altair copies a list at every step, and leaves a tuple alone."""
    return {"values": tuple(frame.to_dicts())}


def chart(frame: pl.DataFrame, **size: Any) -> alt.Chart:
    """A chart of an aggregated frame. Name each field's type, as in "share:Q"."""
    return alt.Chart(rows_of(frame), **size)


def layers(frame: pl.DataFrame | None, *marks: alt.Chart, **size: Any) -> alt.LayerChart:
    """Marks that share a frame, or have their own. Encode what else they share on the result."""
    plain: list[Any] = [mark.copy(deep=False) for mark in marks]
    for mark in plain:
        # Altair copies every layer at every step, and a dict is far smaller than its objects.
        mark.mark = mark.mark.to_dict(validate=False)
        mark.encoding = alt.FacetedEncoding(**mark.encoding.to_dict(validate=False))
    data: Any = alt.Undefined if frame is None else rows_of(frame)
    return alt.LayerChart(data=data, layer=plain, **size)


@unchecked
def label_colour(
    labels: Sequence[str], field: str = "label", title: str | None = None
) -> alt.Color:
    """Colour by label. Pass all the corpus's labels, so that each keeps its colour throughout."""
    ordered = in_label_order(labels)
    taken = {_FIXED[label] for label in ordered if label in _FIXED}
    spare = [colour for colour in _PALETTE if colour not in taken]
    others = [label for label in ordered if label not in _FIXED]
    colours = {label: spare[i % len(spare)] for i, label in enumerate(others)} | _FIXED
    scale = alt.Scale(domain=ordered, range=[colours[label] for label in ordered])
    return alt.Color(f"{field}:N", scale=scale, title=title)


@unchecked
def series_colour(names: Sequence[str], field: str) -> alt.Color:
    """Colour by something other than a label."""
    colours = [_SERIES[i % len(_SERIES)] for i in range(len(names))]
    return alt.Color(f"{field}:N", scale=alt.Scale(domain=list(names), range=colours), title=None)


def percent_axis(title: str | Sequence[str]) -> alt.Axis:
    return alt.Axis(title=title, format=".1~%", tickCount=5)


def tooltips(**fields: str) -> list[alt.Tooltip]:
    """Tooltips from field=title. A title that ends in "%" is a share, in "#" a count."""
    formats = {"%": ".1%", "#": ","}
    return [
        alt.Tooltip(f"{name}:Q", title=title[:-1].strip(), format=formats[title[-1]])
        if title[-1] in formats
        else alt.Tooltip(f"{name}:N", title=title)
        for name, title in fields.items()
    ]
