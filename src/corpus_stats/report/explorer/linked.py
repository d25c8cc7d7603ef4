"""What the rest of a page links to, and the explorer must therefore hold."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from corpus_stats import kinds
from corpus_stats.report.blocks import Examples, Findings, Grid, Section
from corpus_stats.report.page import leaves
from corpus_stats.workspace.views import Views


@dataclass(frozen=True)
class Linked:
    #: The filters behind the findings' counts, each with its split.
    filters: list[dict[str, str]] = field(default_factory=list)
    #: Split and number.
    examples: list[tuple[str, int]] = field(default_factory=list)
    #: Side and text, of those in the main split's table.
    ngrams: list[tuple[str, str]] = field(default_factory=list)


def linked_from(views: Views, sections: Sequence[Section]) -> Linked:
    found = Linked()
    for section in sections:
        split = section.split or views.split
        for block in leaves(section.blocks):
            if isinstance(block, Findings):
                for finding in block.items:
                    where = {"split": finding.split or split}
                    found.filters.extend(where | count.keys for count in finding.lists)
            elif isinstance(block, Examples):
                found.examples.extend(item.source for item in block.items if item.source)
            elif isinstance(block, Grid) and block.numbers:
                rows = block.frame.iter_rows(named=True)
                found.examples.extend((row.get("Split", split), row[block.numbers]) for row in rows)
            elif isinstance(block, Grid) and "N-gram" in block.frame.columns:
                rows, usual = block.frame.iter_rows(named=True), kinds.of(views).usual_side
                found.ngrams.extend((row.get("Side", usual), row["N-gram"]) for row in rows)
    return found
