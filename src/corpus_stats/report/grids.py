"""A page's tables, each with the query that gives its rows."""

import re
from collections.abc import Mapping
from typing import Any

from corpus_stats import kinds
from corpus_stats.report import names
from corpus_stats.report.blocks import Grid
from corpus_stats.workspace.views import Views

#: A table whose query ends in this limit says so when it is cut short.
MOST_ROWS = 1500
_SHARE = re.compile(r'"([^"\n]*) %"')


def grid(
    views: Views, title: str, sql: str, values: Mapping[str, object] | None = None, **options: Any
) -> Grid:
    """A table with its query. Columns whose names end in " %" are shares.

    The query is a template for {most_rows}, and for the corpus's nouns, such as {Pairs}.
    """
    query = sql.format(most_rows=MOST_ROWS, **kinds.of(views).nouns)
    # The query gives a share as 0.91, so its heading must not promise a percentage.
    shares, query = _SHARE.findall(query), _SHARE.sub(r'"\1"', query)
    frame = names.shown(views, views.frame(query, **(values or {})))
    if sql.endswith("LIMIT {most_rows}") and len(frame) == MOST_ROWS:
        cut = f"The first {MOST_ROWS:,} rows; the view has the rest."
        options["caption"] = f"{options.get('caption', '')} {cut}".strip()
    formats = dict.fromkeys(shares, ".1%") | options.pop("formats", {})
    shown = views.shown(query, **(values or {}))
    return Grid(title, frame, sql=shown, formats=formats, **options)
