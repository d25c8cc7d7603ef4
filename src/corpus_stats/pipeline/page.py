"""A corpus's page: its findings, and below them the sections of its analyses."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from corpus_stats import kinds
from corpus_stats.analyses.comparison.section import comparison
from corpus_stats.analyses.models.selection import title_of
from corpus_stats.pipeline import methods
from corpus_stats.pipeline.findings import EARLIER, stored
from corpus_stats.pipeline.glance import glance
from corpus_stats.pipeline.order import analyses_of
from corpus_stats.report import wording
from corpus_stats.report.blocks import Block, Findings, Grid, Page, Section, Text
from corpus_stats.report.explorer import contents
from corpus_stats.report.finding import by_question
from corpus_stats.report.style import unchecked
from corpus_stats.workspace.manifest import Manifest, SplitInfo
from corpus_stats.workspace.views import Views, opened

_DEMO = "The demo's pairs are model-written and model-labelled: an illustration, not evidence."
_TERMS = (
    "A cue is ecologically valid if it pays off in the corpus. Bits measure how much of the label "
    "is given away. A model's pattern of errors is an association, not a cause, since cues go "
    "together."
)
_FINDINGS, _SHORTCUTS, _MODELS, _DATA = "All findings", "Shortcuts", "Models", "Data and method"
#: The chapters in order, each with its analyses' folders. Any other analysis is about shortcuts.
_CHAPTERS = {
    _SHORTCUTS: (),
    "Defects": ("defects",),
    "Leaks": ("leakage",),
    "Labels": ("review", "metadata"),
    _MODELS: ("models", "reliance", "choices", "probes", "ranks", "grading"),
    _DATA: ("ledger",),
}


def corpus_page(views: Views, previous: Manifest | None = None, explorer: bool = True) -> Page:
    """A section with nothing to show is left out, and all but the first are folded."""
    workspace, manifest = views.workspace, views.manifest
    findings = stored(workspace, manifest)
    unfolded = [replace(finding, folded=False) for finding in findings]
    lists: list[Block] = [Findings(*asked) for asked in by_question(unfolded).items()]
    rest = [Section(_FINDINGS, [Text(_TERMS, "note"), *lists], chapter=_FINDINGS)]
    if previous is not None:
        rest.append(replace(_moved(workspace, manifest, previous), chapter=_FINDINGS))
    rest += _in_chapters(views)
    if explorer:
        listed = contents.section(views, rest)
        rest.insert(-sum(section.chapter == _DATA for section in rest), listed)
    first = Section("At a glance", [glance(manifest, findings)] if findings else [])
    title = f"Shortcuts in {manifest.name}"
    return Page(title, _subtitle(manifest), [first, *rest], "corpus", [manifest.name])


@unchecked
def _in_chapters(views: Views) -> list[Section]:
    """Sections of one title become one. Our baselines tell of the corpus, and not of models."""
    chapters = {folder: title for title, folders in _CHAPTERS.items() for folder in folders}
    ours = all(model.origin == "baseline" for model in views.manifest.models)
    by_title: dict[str, Section] = {}
    analyses = analyses_of(kinds.of(views))
    with ThreadPoolExecutor(2) as pool:  # One draws while the other waits for DuckDB.
        drawn = pool.map(lambda draw: draw(views), [one.drawer("sections") for one in analyses])
    for analysis, sections in zip(analyses, drawn, strict=True):
        chapter = chapters.get(analysis.package.rpartition(".")[2], _SHORTCUTS)
        for section in sections:
            baselines = ours and section.title == title_of(views, str(section.split))
            blank = replace(section, blocks=[], chapter=_SHORTCUTS if baselines else chapter)
            earlier = by_title.get(section.title, blank)
            by_title[section.title] = replace(earlier, blocks=[*earlier.blocks, *section.blocks])
    sections = [*by_title.values(), replace(methods.section(views), chapter=_DATA)]
    return sorted(sections, key=lambda section: list(_CHAPTERS).index(section.chapter))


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
