"""A corpus's page: its sections, in order."""

from dataclasses import replace
from pathlib import Path

from corpus_stats.analyses.comparison.section import comparison
from corpus_stats.analyses.cues import evidence
from corpus_stats.analyses.cues import section as cues
from corpus_stats.analyses.discovery import section as discovery
from corpus_stats.analyses.information import section as information
from corpus_stats.analyses.leakage import section as rows
from corpus_stats.analyses.ledger import section as provenance
from corpus_stats.analyses.options import section as options
from corpus_stats.analyses.overlap import paper
from corpus_stats.analyses.overlap import section as overlap
from corpus_stats.analyses.probes import section as probes
from corpus_stats.analyses.reliance import section as models
from corpus_stats.analyses.review import section as review
from corpus_stats.analyses.scores import section as scores
from corpus_stats.kinds import words
from corpus_stats.pipeline import summary
from corpus_stats.pipeline.findings import EARLIER
from corpus_stats.pipeline.rewording import reworded
from corpus_stats.report import wording
from corpus_stats.report.blocks import Finding, Findings, Grid, Page, Section
from corpus_stats.report.explorer import contents
from corpus_stats.report.page import leaves
from corpus_stats.workspace.manifest import Manifest, SplitInfo
from corpus_stats.workspace.views import opened

#: After the findings and the models. A section with nothing to show is left out.
SECTIONS = (
    probes.section,
    cues.all_cues,
    overlap.section,
    cues.conditionals,
    paper.section,
    discovery.ngrams,
    discovery.baselines,
    information.section,
    rows.section,
    review.section,
    scores.section,
    evidence.section,
    provenance.data,
    provenance.method,
)
_OF_TWO_TEXTS = (overlap.section, cues.conditionals, paper.section)
_OF_KIND = {
    "pairs": SECTIONS,
    "texts": [section for section in SECTIONS if section not in _OF_TWO_TEXTS],
    "items": (
        *(options.models, options.cues, information.section, rows.section, options.examples),
        *(options.items, provenance.data, provenance.method),
    ),
}
_DEMO = "The demo's pairs are model-written and model-labelled: an illustration, not evidence."


def corpus_page(
    workspace: Path, manifest: Manifest, previous: Manifest | None, explorer: bool = True
) -> Page:
    """The findings, and below them everything else, folded."""
    with opened(workspace, {manifest.name: manifest}) as views:
        first = summary.section(views)
        rest = [] if manifest.kind == "items" else models.sections(views)
        rest += [section(views) for section in _OF_KIND[manifest.kind]]
        if explorer:
            rest.insert(0, contents.section(views, _cited([first, *rest], views.split)))
    if previous is not None:
        rest.insert(0, _moved(workspace, manifest, previous))
    sections = [first, *(replace(section, folded=True) for section in rest)]
    sections = [reworded(manifest, section) for section in sections]
    title = f"Shortcuts in {manifest.name}"
    return Page(title, _subtitle(manifest), sections, "corpus", [manifest.name])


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
    if split.kind == "items":
        sizes = f"{wording.count(split.items, 'item')} with {split.rows:,} options"
        return f"{split.name}: {sizes}{', no answers' * (not split.labelled)}"
    judged = {"labelled": split.labelled, "scored": split.scored}
    counts = [f"{n:,} {how}" for how, n in judged.items() if n] or ["no labels"]
    return f"{split.name}: {wording.count(split.rows, words(split.kind).row)}, {', '.join(counts)}"
