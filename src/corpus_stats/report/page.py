"""Blocks to one HTML file that opens with no network."""

import re
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

import platformdirs

from corpus_stats.errors import CorpusStatsError
from corpus_stats.report.blocks import Block, Columns, Figure, Grid, Page, Stack
from corpus_stats.report.index import Heading, headed, refresh_index, require_ours
from corpus_stats.report.markup import fill
from corpus_stats.report.plain_tables import FORMATS, PlainTable
from corpus_stats.workspace.files import write_text

_BUNDLE_END = "\n// end of bundle\n"


def write_page(page: Page, path: Path) -> None:
    """Write the page, and link it from the index.html beside it."""
    require_ours(path, _heading(page).kind)
    write_text(path, render(page))
    refresh_index(path.parent)


def render(page: Page) -> str:
    sections = [(section.title, _filled(section.blocks)) for section in page.sections]
    has_charts = any(_has_chart(block) for _, blocks in sections for block in blocks)
    return fill(
        "page.html",
        heading=_heading(page),
        sections=[(title, blocks) for title, blocks in sections if blocks],
        vega=_vega_bundle() if has_charts else "",
        plain_table=plain,
        specification=_specification,
        copies=lambda cells: {name: write(cells) for name, write in FORMATS.items()},
        slug=lambda title: re.sub(r"\W+", "-", title.lower()).strip("-"),
    )


def _heading(page: Page) -> Heading:
    return headed(page.title, page.subtitle, page.kind, page.corpora)


def _filled(blocks: Any) -> list[Block]:
    """The blocks that have something to show."""
    kept: list[Block] = []
    for block in blocks:
        if isinstance(block, Columns | Stack):
            block = type(block)(_filled(block.items))
        if not (block.frame.is_empty() if isinstance(block, Grid) else _no_items(block)):
            kept.append(block)
    return kept


def _no_items(block: Block) -> bool:
    return hasattr(block, "items") and not block.items


def _has_chart(block: Block) -> bool:
    if isinstance(block, Columns | Stack):
        return any(map(_has_chart, block.items))
    return isinstance(block, Figure)


def plain(table: Grid) -> PlainTable:
    def cell(value: object, column: str) -> str:
        if value is None:
            return table.missing
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, int | float):
            return format(
                value, table.formats.get(column, "," if isinstance(value, int) else ".2f")
            )
        return str(value)

    frame = table.frame
    rows = [list(map(cell, row, frame.columns)) for row in frame.iter_rows()]
    return PlainTable(frame.columns, rows, [dtype.is_numeric() for dtype in frame.dtypes])


def _specification(figure: Figure) -> dict[str, Any]:
    from corpus_stats.report.style import CONFIG

    # Validation takes longer than the analysis. The tests validate every chart instead.
    specification: dict[str, Any] = figure.chart.to_dict(validate=False)
    return specification | {"config": CONFIG}


def _vega_bundle() -> str:
    """Vega's JavaScript, kept in the user's cache folder because building it takes seconds."""
    kept = platformdirs.user_cache_path("corpus-stats") / f"vega-{version('vl-convert-python')}.js"
    with suppress(OSError, UnicodeDecodeError):
        if (bundle := kept.read_text(encoding="utf-8")).endswith(_BUNDLE_END):
            return bundle
    import vl_convert

    bundle = vl_convert.javascript_bundle().replace("</script", r"<\/script")  # type: ignore[call-arg,unused-ignore]
    with suppress(CorpusStatsError):  # A read-only home costs time, not the report.
        write_text(kept, bundle + _BUNDLE_END)
    return bundle + _BUNDLE_END
