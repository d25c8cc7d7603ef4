"""One report that sets several corpora side by side."""

from collections.abc import Sequence
from pathlib import Path

from corpus_stats.errors import CorpusStatsError, listing, option
from corpus_stats.messages import log
from corpus_stats.report import index
from corpus_stats.settings.base import Named, checked
from corpus_stats.workspace import store


def compare_corpora(
    names: Sequence[str], workspace: Path, reports: Path, name: str | None = None
) -> tuple[Path, list[str]]:
    """Write the page, with the first corpus as the reference."""
    from corpus_stats import kinds
    from corpus_stats.analyses.comparison.findings import can_be_compared
    from corpus_stats.analyses.comparison.section import comparison_page
    from corpus_stats.report.page import write_page

    manifests = {corpus: store.read(workspace, corpus) for corpus in names}
    if len(manifests) < 2:
        raise CorpusStatsError("Give two or more different corpora to compare.")
    if not can_be_compared(*manifests.values()):
        held = listing(f"{name} holds {kinds.of(own).example}s" for name, own in manifests.items())
        raise CorpusStatsError(
            f"Only corpora of labels, or only corpora of items, can be compared: {held}."
        )
    path = page_of(names, name, store.names(workspace), reports)
    page, findings = comparison_page(workspace, manifests)
    write_page(page, path)
    return path, findings


def page_of(names: Sequence[str], name: str | None, corpora: Sequence[str], reports: Path) -> Path:
    """Where a comparison goes, unless something else is there."""
    name = checked(Named, {"name": name or "-vs-".join(names)[:100]}).name
    if name in corpora:
        raise CorpusStatsError(
            f"{name!r} names a corpus's own report. Give another {option('name')}."
        )
    index.require_ours(reports / f"{name}.html", "comparison")
    return reports / f"{name}.html"


def redraw_comparisons(corpora: Sequence[str], workspace: Path, reports: Path) -> None:
    """Bring the pages that compare any of these corpora up to date with them."""
    for path, page in index.pages(reports).items():
        ours = set(page.corpora) <= set(store.names(workspace))
        if page.kind == "comparison" and ours and set(page.corpora) & set(corpora):
            try:
                compare_corpora(page.corpora, workspace, reports, path.stem)
            except CorpusStatsError as error:
                path.unlink()
                index.refresh_index(reports)
                log.warning("%s was out of date, and has been removed. %s", path.name, error)
