"""Blocks to one HTML file that opens with no network."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from itertools import groupby
from pathlib import Path

import platformdirs

from corpus_stats.errors import CorpusStatsError
from corpus_stats.report import related
from corpus_stats.report.blocks import Block, Columns, Figure, Grid, Page, Section, Stack
from corpus_stats.report.index import Heading, headed, refresh_index, require_ours
from corpus_stats.report.markup import fill
from corpus_stats.report.plain_tables import PlainTable, in_parts, is_p_value, p_text
from corpus_stats.workspace.files import write_text

_BUNDLE_END = "\n// end of bundle\n"
#: The scripts that each kind of block needs, in the order in which they must run.
_SCRIPTS = {
    "tables.js": ("Grid", "Explorer", "Passages"),
    "charts.js": ("Figure",),
    "filters.js": ("Explorer",),
    "filter_text.js": ("Explorer",),
    "cards.js": ("Explorer",),
    "links.js": ("Explorer",),
    "explorer.js": ("Explorer",),
    "review.js": ("Passages",),
}


def write_page(page: Page, path: Path) -> None:
    """Write the page, and link it from the index.html beside it."""
    require_ours(path, _heading(page).kind)
    write_text(path, render(page))
    refresh_index(path.parent)


def render(page: Page) -> str:
    sections = filled(page)
    kinds = {type(block).__name__ for section in sections for block in leaves(section.blocks)}
    return fill(
        "page.html",
        heading=_heading(page),
        chapters=_chapters(sections),
        related=related.SLOT,
        vega=_vega_bundle() if "Figure" in kinds else "",
        scripts=[name for name, needed_by in _SCRIPTS.items() if kinds.intersection(needed_by)],
        plain_table=plain,
        specification=_specification,
        in_parts=in_parts,
        slug=slug,
    )


def slug(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower().replace("'", "")).strip("-")


def filled(page: Page) -> list[Section]:
    """The sections, and their blocks, that have something to show."""
    sections = (replace(section, blocks=_filled(section.blocks)) for section in page.sections)
    return [section for section in sections if section.blocks]


def leaves(blocks: Iterable[Block]) -> Iterator[Block]:
    """Blocks in reading order, without the columns that they stand in."""
    for block in blocks:
        yield from leaves(block.items) if isinstance(block, Columns | Stack) else [block]


def plain(table: Grid) -> PlainTable:
    """A table's cells as they are shown, on a page or in a paper."""
    frame = table.frame
    p_values = set(filter(is_p_value, frame.columns))

    def cell(value: object, column: str) -> str:
        if value is None:
            return table.missing
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, float) and column in p_values:
            return p_text(value)
        if isinstance(value, int | float):
            usual = "," if isinstance(value, int) else ".2f"
            return format(value, table.formats.get(column, usual))
        return str(value)

    rows = [list(map(cell, row, frame.columns)) for row in frame.iter_rows()]
    return PlainTable(frame.columns, rows, [dtype.is_numeric() for dtype in frame.dtypes])


def _heading(page: Page) -> Heading:
    return headed(page.title, page.subtitle, page.kind, page.corpora)


def _filled(blocks: Iterable[Block]) -> list[Block]:
    kept: list[Block] = []
    for block in blocks:
        if isinstance(block, Columns | Stack):
            block = type(block)(_filled(block.items))
        if not (block.frame.is_empty() if isinstance(block, Grid) else _no_items(block)):
            kept.append(block)
    return kept


def _no_items(block: Block) -> bool:
    return hasattr(block, "items") and not block.items


def _chapters(sections: list[Section]) -> list[tuple[str, list[Section]]]:
    """Each chapter's title and sections. A section outside any is alone, under no title."""
    runs = groupby(enumerate(sections), lambda one: one[1].chapter or one[0])
    return [(key if isinstance(key, str) else "", [s for _, s in run]) for key, run in runs]


def _specification(figure: Figure) -> dict[str, object]:
    from corpus_stats.report.charts import specification

    return specification(figure)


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
