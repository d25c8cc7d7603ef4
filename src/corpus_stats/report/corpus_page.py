"""A corpus's page: its sections, in order."""

from pathlib import Path

from corpus_stats.report.blocks import Page, Section
from corpus_stats.report.comparison import comparison
from corpus_stats.report.sections import (
    cues,
    discovery,
    evidence,
    models,
    overlap,
    paper,
    provenance,
    scores,
    summary,
)
from corpus_stats.stages.findings import wording
from corpus_stats.stages.findings.decide import EARLIER
from corpus_stats.workspace.manifest import Manifest, SplitInfo
from corpus_stats.workspace.views import opened

#: After the findings and the models. A section with nothing to show is left out.
SECTIONS = (
    cues.all_cues,
    overlap.section,
    cues.conditionals,
    paper.section,
    discovery.ngrams,
    discovery.baselines,
    scores.section,
    evidence.section,
    provenance.data,
    provenance.method,
)
_DEMO = "The demo's pairs are model-written and model-labelled: an illustration, not evidence."


def corpus_page(workspace: Path, manifest: Manifest, previous: Manifest | None) -> Page:
    with opened(workspace, {manifest.name: manifest}) as views:
        sections = [summary.section(views), *models.sections(views)]
        sections += [section(views) for section in SECTIONS]
    if previous is not None:
        with opened(workspace, {EARLIER: previous, manifest.name: manifest}) as earlier:
            blocks = comparison(earlier, [earlier.of(manifest.name)])
        when = previous.created[:16].replace("T", " ")
        sections.insert(1, Section(f"What moved since {when} UTC", blocks))
    return Page(f"Shortcuts in {manifest.name}", _subtitle(manifest), sections)


def _subtitle(manifest: Manifest) -> str:
    sizes = [_size(split) for split in manifest.splits]
    more = f"; and {len(sizes) - 4} more splits" if len(sizes) > 4 else ""
    demo = f" {_DEMO}" if manifest.settings.get("demo") else ""
    return f"{'; '.join(sizes[:4])}{more}.{demo}"


def _size(split: SplitInfo) -> str:
    judged = {"labelled": split.labelled, "scored": split.scored}
    counts = [f"{n:,} {how}" for how, n in judged.items() if n] or ["no labels"]
    return f"{split.name}: {wording.count(split.rows, 'pair')}, {', '.join(counts)}"
