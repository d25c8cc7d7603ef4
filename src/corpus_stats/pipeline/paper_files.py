"""A corpus's tables, charts and methods, as files for a paper."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TypeVar

from corpus_stats.errors import CorpusStatsError
from corpus_stats.messages import log, progress
from corpus_stats.pipeline import methods
from corpus_stats.pipeline.card import dataset_card
from corpus_stats.pipeline.page import corpus_page
from corpus_stats.report import latex
from corpus_stats.report.blocks import Figure, Grid, Page
from corpus_stats.report.charts import for_print
from corpus_stats.report.page import filled, leaves, plain, slug
from corpus_stats.report.plain_tables import as_csv, as_fitted_latex
from corpus_stats.report.style import Drawing
from corpus_stats.workspace.manifest import Manifest
from corpus_stats.workspace.reader import Remembered
from corpus_stats.workspace.views import Views, opened

Shown = TypeVar("Shown", Grid, Figure)
#: In characters, of up to four bytes each: a file's name may have 255 bytes.
_LONGEST_NAME = 60


def _as_reported(workspace: Path, manifest: Manifest) -> AbstractContextManager[Views]:
    return opened(workspace, {manifest.name: manifest}, Remembered.by(workspace, manifest))


def chart(workspace: Path, manifest: Manifest, name: str) -> Drawing:
    """One of a report's charts, by its title or by the name of its files."""
    with _as_reported(workspace, manifest) as views:
        charts = _named(corpus_page(views, explorer=False), Figure)
    titled = [figure for figure in charts.values() if slug(figure.title) == slug(name)]
    if found := charts.get(slug(name)) or (titled[0] if len(titled) == 1 else None):
        return for_print(found)
    known = ", ".join(charts) or "none"
    raise CorpusStatsError(f"{manifest.name} has no chart {name!r}. Its charts are: {known}.")


def files(workspace: Path, manifest: Manifest) -> dict[str, bytes]:
    """Every file that `figures` writes, by name."""
    with _as_reported(workspace, manifest) as views:
        page = corpus_page(views, explorer=False)
        paragraph, card = methods.paragraph(views), dataset_card(views)
    texts = {
        "methods.tex": _fragment("methods.tex", latex.breakable(latex.escaped(paragraph)) + "\n"),
        "methods.txt": paragraph + "\n",
        "dataset-card.md": card,
    }
    for name, table in _named(page, Grid).items():
        name += "-table" * (name == "methods")
        texts[f"{name}.tex"] = _fragment(f"{name}.tex", as_fitted_latex(plain(table)), table)
        # A program that reads a CSV would take 1,024 for text.
        whole = {column.name: "d" for column in table.frame if column.dtype.is_integer()}
        texts[f"{name}.csv"] = as_csv(plain(replace(table, formats={**whole, **table.formats})))
    return {name: text.encode() for name, text in texts.items()} | dict(_drawn(page))


def _named(page: Page, kind: type[Shown]) -> dict[str, Shown]:
    """A name comes from the title, and from the split where a title stands once for each."""
    found: dict[str, Shown] = {}
    for section in filled(page):
        for block in leaves(section.blocks):
            if isinstance(block, kind):
                title = slug(block.title or section.title)[:_LONGEST_NAME]
                stem = slug(f"{title} {(section.split or '')[:20]}")[: _LONGEST_NAME + 20]
                names = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
                found[next(name for name in names if name not in found)] = block
    return found


def _fragment(name: str, body: str, table: Grid | None = None) -> str:
    """LaTeX to \\input. A table's title and caption are comments, for the author to reword."""
    if need := latex.needs_xelatex(body):
        log.warning("%s %s", name, need)
    if table is None:
        return f"% This {need}\n" * bool(need) + body
    said = filter(None, (table.title, table.caption, "Needs booktabs, graphicx and amssymb."))
    return "".join(f"% {' '.join(line.split())}\n" for line in said) + body


def _drawn(page: Page) -> Iterator[tuple[str, bytes]]:
    import vl_convert

    charts = _named(page, Figure)
    with progress("Drawing the charts", len(charts)) as advance:
        for name, figure in charts.items():
            drawn = for_print(figure).to_dict(validate=False)
            svg = vl_convert.vegalite_to_svg(drawn, allowed_base_urls=[])
            yield f"{name}.svg", svg.encode()
            yield f"{name}.pdf", vl_convert.svg_to_pdf(svg)
            advance(1)
