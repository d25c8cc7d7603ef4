"""A corpus's page: its findings, and below them the sections of its analyses."""

from dataclasses import replace
from pathlib import Path

from corpus_stats import kinds
from corpus_stats.analyses.comparison.section import comparison
from corpus_stats.pipeline import methods
from corpus_stats.pipeline.findings import EARLIER, stored
from corpus_stats.pipeline.order import of_analyses
from corpus_stats.report import wording
from corpus_stats.report.blocks import Block, Columns, Findings, Grid, Page, Section, Stack, Text
from corpus_stats.report.explorer import contents
from corpus_stats.report.finding import LEARNED, NEXT, Finding, by_question
from corpus_stats.report.page import leaves
from corpus_stats.workspace.manifest import Manifest, SplitInfo
from corpus_stats.workspace.views import Views, opened

_DEMO = "The demo's pairs are model-written and model-labelled: an illustration, not evidence."


def corpus_page(
    workspace: Path, manifest: Manifest, previous: Manifest | None, explorer: bool = True
) -> Page:
    """A section with nothing to show is left out, and all but the first are folded."""
    with opened(workspace, {manifest.name: manifest}) as views:
        first = _first_screen(views)
        rest = _merged([*of_analyses("sections", views), methods.section(views)])
        if explorer:
            rest.insert(0, contents.section(views, _cited([first, *rest], views.split)))
    if previous is not None:
        rest.insert(0, _moved(workspace, manifest, previous))
    sections = [first, *(replace(section, folded=True) for section in rest)]
    title = f"Shortcuts in {manifest.name}"
    return Page(title, _subtitle(manifest), sections, "corpus", [manifest.name])


def _first_screen(views: Views) -> Section:
    """What the corpus teaches, which models learned it, and what to do next."""
    warnings = views.manifest.all_warnings
    blocks: list[Block] = [Text(text, "warning") for text in warnings[:3]]
    if len(warnings) > 3:
        blocks.append(Text(f"{len(warnings) - 3} more warnings are under Data.", "warning"))
    found = by_question(stored(views.workspace, views.manifest))
    lists = {question: Findings(question, items) for question, items in found.items()}
    left: list[Block] = [lists[asked] for asked in lists if asked not in (LEARNED, NEXT)]
    right: list[Block] = [lists[asked] for asked in (LEARNED, NEXT) if asked in lists]
    right += of_analyses("headline", views)
    return Section("Findings", [*blocks, Columns([Stack(left), Stack(right)])])


def _merged(sections: list[Section]) -> list[Section]:
    """Sections of one title become one. Those of the user's models come first."""
    by_title: dict[str, Section] = {}
    for section in sections:
        earlier = by_title.get(section.title, replace(section, blocks=[]))
        by_title[section.title] = replace(earlier, blocks=[*earlier.blocks, *section.blocks])
    return sorted(by_title.values(), key=lambda section: section.split is None)


def _cited(sections: list[Section], main: str) -> list[Finding]:
    return [
        replace(finding, split=finding.split or section.split or main)
        for section in sections
        for block in leaves(section.blocks)
        if isinstance(block, Findings)
        for finding in block.items
        if finding.cue or finding.model
    ]


def _moved(workspace: Path, manifest: Manifest, previous: Manifest) -> Section:
    with opened(workspace, {EARLIER: previous, manifest.name: manifest}) as earlier:
        blocks = comparison(earlier, [earlier.of(manifest.name)])
    # No view holds the earlier result, so no query would give these tables' rows.
    blocks = [replace(block, sql="") if isinstance(block, Grid) else block for block in blocks]
    return Section(f"What moved since {previous.created[:16].replace('T', ' ')} UTC", blocks)


def _subtitle(manifest: Manifest) -> str:
    sizes = [_size(split) for split in manifest.splits]
    more = f"; and {len(sizes) - 4} more splits" if len(sizes) > 4 else ""
    demo = f" {_DEMO}" if manifest.settings.get("demo") else ""
    return f"{'; '.join(sizes[:4])}{more}.{demo}"


def _size(split: SplitInfo) -> str:
    if not (kind := kinds.of(split)).one_pair:
        return f"{split.name}: {split.size}{'' if split.labelled else ', no answers'}"
    judged = {"labelled": split.labelled, "scored": split.scored}
    counts = [f"{n:,} {how}" for how, n in judged.items() if n] or ["no labels"]
    return f"{split.name}: {wording.count(split.rows, kind.example)}, {', '.join(counts)}"
