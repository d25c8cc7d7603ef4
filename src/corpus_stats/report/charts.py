"""A figure as a Vega-Lite specification: for a page, or standing alone for print."""

import textwrap
from collections.abc import Iterator
from typing import Any

from corpus_stats.report.blocks import Figure
from corpus_stats.report.style import CONFIG, PRINT_FONT, Drawing, unchecked

#: In pixels. At a paper's text width of 16 cm, the labels come out at about 9 points.
_PRINT_WIDTH = 600
_LINE = 88


@unchecked
def specification(figure: Figure) -> dict[str, Any]:
    drawn: dict[str, Any] = figure.chart.to_dict(validate=False)
    for_script = {"title": _title(figure), "font": PRINT_FONT, "keyWidth": _key_width(drawn)}
    return drawn | {"config": CONFIG, "usermeta": for_script}


def for_print(figure: Figure) -> Drawing:
    """The chart with its title, its key, a fixed width and a font that every viewer has."""
    chart: Any = figure.chart.copy(deep=False)
    drawn = chart.to_dict(validate=False)
    columns = max(1, (_PRINT_WIDTH - 160) // _key_width(drawn))
    chart.title = _title(figure)
    chart.config = CONFIG | {"font": PRINT_FONT, "legend": CONFIG["legend"] | {"columns": columns}}
    if drawn.get("width") == "container":
        chart.width, chart.autosize = _PRINT_WIDTH, {"type": "fit-x", "contains": "padding"}
    if "columns" in drawn:
        chart.columns = min(drawn["columns"], 3)
    standing: Drawing = chart
    return standing


def _title(figure: Figure) -> dict[str, object]:
    """The caption goes with it, as it holds the key to ticks and lines."""
    title: dict[str, object] = {"text": textwrap.wrap(figure.title, _LINE * 3 // 4) or ""}
    return title | ({"subtitle": textwrap.wrap(figure.caption, _LINE)} if figure.caption else {})


def _key_width(drawn: dict[str, Any]) -> int:
    """Pixels for the longest entry of a legend."""
    return 30 + 7 * max(map(len, _key_entries(drawn)), default=10)


def _key_entries(drawn: dict[str, Any]) -> Iterator[str]:
    for channel in ("color", "shape"):
        scale = drawn.get("encoding", {}).get(channel, {}).get("scale") or {}
        yield from map(str, scale.get("domain", ()))
    for layer in (*drawn.get("layer", ()), *filter(None, [drawn.get("spec")])):
        yield from _key_entries(layer)
