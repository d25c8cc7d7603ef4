"""A page's tables, each with the query that gives its rows."""

from collections.abc import Mapping
from typing import Any

from corpus_stats import kinds
from corpus_stats.report.blocks import Grid
from corpus_stats.workspace.views import Views

#: A table whose query ends in this limit says so when it is cut short.
MOST_ROWS = 1500


def grid(
    views: Views, title: str, sql: str, values: Mapping[str, object] | None = None, **options: Any
) -> Grid:
    """A table with its query. Columns whose names end in " %" are shares.

    The query is a template for {most_rows}, and for the corpus's nouns, such as {Pairs}.
    """
    query = sql.format(most_rows=MOST_ROWS, **kinds.of(views).nouns)
    frame = views.named(views.frame(query, **(values or {})))
    shares = {name: name.removesuffix(" %") for name in frame.columns if name.endswith(" %")}
    if sql.endswith("LIMIT {most_rows}") and len(frame) == MOST_ROWS:
        cut = f"The first {MOST_ROWS:,} rows; the view has the rest."
        options["caption"] = f"{options.get('caption', '')} {cut}".strip()
    formats = dict.fromkeys(shares.values(), ".1%") | options.pop("formats", {})
    shown = views.shown(query, **(values or {}))
    return Grid(title, frame.rename(shares), sql=shown, formats=formats, **options)
